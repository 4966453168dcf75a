//! The well-known solvers, and the arguments that they need to give a model and an exact optimum.
//!
//! The user's own arguments always stay. Where they name `{result}`, the command is taken as whole.

use std::path::Path;
use std::time::Duration;

/// Programs that only start the command that follows their own arguments.
const LAUNCHERS: [&str; 8] =
    ["timeout", "time", "nice", "nohup", "env", "taskset", "numactl", "srun"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Highs,
    Cbc,
    Scip,
    Glpk,
    Clasp,
    Rc2,
    Minizinc,
    /// Or Glucose. They print no model unless they are given a result file.
    Minisat,
    Other,
}

impl Tool {
    pub(crate) fn of(command: &[String]) -> Self {
        Self::split(command).0
    }

    /// The tool, the words that start it, and its arguments.
    pub(super) fn split(command: &[String]) -> (Self, &[String], &[String]) {
        let is_launched = command.first().is_some_and(|first| LAUNCHERS.contains(&stem(first)));
        let words = command.iter().take(if is_launched { command.len() } else { 1 });
        let known = words.zip(1..).find_map(|(word, end)| Some((Self::named(stem(word))?, end)));
        let (tool, end) = known.unwrap_or((Self::Other, command.len().min(1)));
        (tool, &command[..end], &command[end..])
    }

    /// A version may follow the name, and so may the variant that a MiniSat build appends.
    fn named(stem: &str) -> Option<Self> {
        let (name, rest) = stem.split_once(['-', '_']).unwrap_or((stem, ""));
        let is_variant = rest.is_empty()
            || rest.starts_with(|first: char| first.is_ascii_digit())
            || ["simp", "core", "static", "release"].contains(&rest);
        is_variant.then_some(match name {
            "highs" => Self::Highs,
            "cbc" => Self::Cbc,
            "scip" => Self::Scip,
            "glpsol" => Self::Glpk,
            "clasp" => Self::Clasp,
            "rc2" => Self::Rc2,
            "minizinc" => Self::Minizinc,
            "minisat" | "minisat2" | "glucose" => Self::Minisat,
            _ => return None,
        })
    }

    pub(crate) fn is_ilp(self) -> bool {
        matches!(self, Self::Highs | Self::Cbc | Self::Scip | Self::Glpk)
    }
}

fn stem(word: &str) -> &str {
    Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Whether `word` is the option `name`, with any dashes before it and any `=value` after it. What
/// follows a `(` in `name` may be cut short, as CBC allows.
pub(super) fn is_option(word: &str, name: &str) -> bool {
    let typed = word.trim_start_matches('-').split('=').next().unwrap_or_default().to_lowercase();
    let (least, rest) = name.split_once('(').unwrap_or((name, ""));
    typed.strip_prefix(least).is_some_and(|more| rest.starts_with(more))
}

/// What HiGHS finds in the file `{options}`. Without a place for its `log`, it litters the user's folder.
pub(super) fn highs_options(log: &Path) -> String {
    format!("mip_rel_gap = 0\nlog_file = {}\n", log.display())
}

/// The time of a run. An ILP solver that is ended by a signal writes nothing, so it must be told.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance {
    pub(crate) time: Option<Duration>,
    pub(crate) by_cpu: bool,
}

/// A SAT solver's whole command. The paths that have no place in it go last.
pub(super) fn complete_for_dimacs(command: &[String], wants_proof: bool) -> Vec<String> {
    let is_minisat = Tool::of(command) == Tool::Minisat;
    let wanted = [("{}", true), ("{result}", is_minisat), ("{proof}", wants_proof && !is_minisat)];
    let added = wanted.into_iter().filter(|&(place, is_wanted)| is_wanted && !has(command, place));
    command.iter().cloned().chain(added.map(|(place, _)| place.into())).collect()
}

fn has(words: &[String], place: &str) -> bool {
    words.iter().any(|word| word.contains(place))
}

/// An optimiser's whole command, with places for the paths.
pub(super) fn complete(command: &[String], Allowance { time, by_cpu }: Allowance) -> Vec<String> {
    let (tool, start, own) = Tool::split(command);
    let lacks = |name: &str| !own.iter().any(|word| is_option(word, name));
    let (mut first, mut last) = (Vec::new(), Vec::new());
    let seconds = time.map(|time| format!("{:.2}", time.as_secs_f64().min(1e6)));
    let whole_seconds = time.map(|time| time.as_secs().clamp(1, 1_000_000).to_string());
    let scip_limit = seconds.as_ref().map(|seconds| format!("set limits time {seconds}"));
    let (seconds, is_open) = (seconds.as_deref(), !has(own, "{result}"));
    match tool {
        Tool::Highs if is_open => {
            last.extend(flag("--options_file", lacks("options_file").then_some("{options}")));
            last.extend(flag("--time_limit", seconds.filter(|_| lacks("time_limit"))));
            last.extend(["--solution_file", "{result}"]);
        }
        // CBC obeys its words in order, so the user's come after the formula and our settings.
        Tool::Cbc => {
            first.extend((!has(own, "{}")).then_some("{}"));
            if is_open {
                first.extend(["ratioGap", "0", "timeMode", if by_cpu { "cpu" } else { "elapsed" }]);
                first.extend(flag("seconds", seconds));
                last.extend((lacks("solv(e") && lacks("branch(andcut")).then_some("solve"));
                last.extend(["solution", "{result}"]);
            }
        }
        Tool::Scip if is_open && !has(own, "{}") => {
            first.extend(["-c", "read \"{}\""]);
            first.extend(flag("-c", scip_limit.as_deref()));
            last.extend(["-c", "optimize", "-c", "write solution \"{result}\"", "-c", "quit"]);
        }
        Tool::Glpk => {
            first.extend(lacks("lp").then_some("--lp"));
            if is_open {
                first.extend(flag("--tmlim", whole_seconds.as_deref()));
                last.extend(["-w", "{result}"]);
            }
        }
        // Its default, branch and bound, cannot prove the optimum of even a small board.
        Tool::Clasp => first.extend(lacks("opt-str(ategy").then_some("--opt-strategy=usc")),
        Tool::Rc2 => first.extend(lacks("vv").then_some("-vv")),
        // Otherwise it prints only its last solution, and that may be too late.
        Tool::Minizinc => first.push("--intermediate"),
        _ => {}
    }
    let [first, last] = [first, last].map(|ours| ours.into_iter().map(String::from).collect());
    let mut words = [start.into(), first, own.into(), last as Vec<_>].concat();
    words.extend((!has(&words, "{}")).then(|| "{}".into()));
    words
}

fn flag<'a>(name: &'a str, value: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    value.into_iter().flat_map(move |value| [name, value])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn a_tool_is_known_by_its_whole_name_behind_any_launcher() {
        for (line, tool) in [
            ("glucose-simp", Tool::Minisat),
            ("/opt/sat/glucose_static -verb=0", Tool::Minisat),
            ("timeout 5 nice cbc-2.10.8", Tool::Cbc),
            ("rc2.py", Tool::Rc2),
            ("glucose-syrup", Tool::Other),
            ("minisat+", Tool::Other),
            ("cbc_wrapper.sh", Tool::Other),
            ("mine --backend cbc", Tool::Other),
        ] {
            assert_eq!(Tool::of(&words(line)), tool, "{line}");
        }
    }

    #[test]
    fn only_a_whole_word_stands_in_for_one_of_ours() {
        let solves = |line| complete(&words(line), Allowance::default()).contains(&"solve".into());
        assert!(solves("cbc -presolve off") && solves("cbc basisOut solved.bas"));
        assert!(!solves("cbc -solv") && !solves("cbc branchAndCut"));
    }
}
