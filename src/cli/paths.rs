//! What the flags say about files, looked at once for all commands and before any work.

use std::path::PathBuf;

use clap::ArgMatches;
use polycover::Result;
use polycover::certificate::check_place;

use super::claims::{CERTIFICATES, Claim};
use super::packed;
use super::source::Case;

/// The flags that save one kind of content, with its name and its extensions.
const CONTENTS: [(&[&str], &str, &[&str]); 5] = [
    (&["csv", "runs_csv"], "CSV", &["csv"]),
    (&["pairs", "families"], "CSV", &["csv", "md", "markdown", "tex", "ltx"]),
    (&["markdown"], "Markdown", packed::MARKDOWN),
    (&["latex"], "LaTeX", packed::LATEX),
    (&["results"], "JSON Lines", &["jsonl", "ndjson", "json"]),
];

pub fn survey(command: &str, flags: &ArgMatches) -> Result<()> {
    let values = |flag: &str| flags.try_get_raw(flag).ok().flatten().into_iter().flatten();
    let plots = values("cactus").chain(values("scatter"));
    for path in
        plots.filter(|it| !packed::is_named(it.as_ref(), packed::LATEX)).chain(values("svg"))
    {
        packed::check_picture_name(path.as_ref())?;
    }
    for (names, content, fitting) in CONTENTS {
        for path in names.iter().flat_map(|name| values(name)) {
            packed::check_name(path.as_ref(), content, fitting);
        }
    }
    for path in values("output").filter(|_| command == "check") {
        packed::check_name(path.as_ref(), "an input file", &["json", "toml", "dlx"]);
    }
    if let Some(folder) = values("certificate").next() {
        CERTIFICATES.get_or_init(|| folder.into());
    }
    // A script that a solver or a judge solution runs from is an input too.
    let commands = values("solver").chain(values("program")).filter_map(|line| line.to_str());
    let words = commands.flat_map(|line| shell_words::split(line).unwrap_or_default());
    words.map(PathBuf::from).try_for_each(|word| Claim::Input(word).stake())
}

/// Refuses a case folder of `--certificate` that holds anything but that case's certificate.
pub fn survey_certificates(cases: &[Case]) -> Result<()> {
    let Some(folder) = CERTIFICATES.get() else { return Ok(()) };
    cases.iter().try_for_each(|case| check_place(&case.problem, case.number, folder))
}
