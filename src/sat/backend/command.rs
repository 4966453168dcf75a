//! How a solver's command gets its paths, and how its end is read.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

use crate::sat::formats::tools::Tool;

/// A DIMACS solver's command, with `{}`, `{result}` and `{proof}` filled in. The paths that have no
/// such place go last. `spare` stands in for a proof that nobody wants.
pub(crate) fn words(
    command: &[String],
    formula: &Path,
    result: &Path,
    proof: Option<&Path>,
    spare: &Path,
) -> Vec<OsString> {
    let places = [("{}", formula), ("{result}", result), ("{proof}", proof.unwrap_or(spare))];
    let mut words: Vec<OsString> = command.iter().map(|word| filled(word, &places)).collect();
    let lacks = |place: &str| !command.iter().any(|word| word.contains(place));
    let wants_file = Tool::of(command) == Tool::Minisat;
    words.extend(lacks("{}").then(|| formula.into()));
    words.extend((wants_file && lacks("{result}")).then(|| result.into()));
    words.extend(proof.filter(|_| !wants_file && lacks("{proof}")).map(OsString::from));
    words
}

/// `word` with a path in each of its places.
pub(crate) fn filled(word: &str, places: &[(&str, &Path)]) -> OsString {
    for (place, path) in places {
        if let Some((before, after)) = word.split_once(place) {
            return [&filled(before, places), path.as_os_str(), &filled(after, places)]
                .into_iter()
                .collect();
        }
    }
    word.into()
}

/// Whether a limit of the solver's own ended it: the program `timeout`, an alarm or `ulimit -t`.
pub(crate) fn ran_out_of_time(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        use rustix::process::Signal;
        return signal == Signal::ALARM.as_raw() || signal == Signal::XCPU.as_raw();
    }
    status.code() == Some(124)
}
