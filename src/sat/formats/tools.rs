//! The arguments that well-known solvers need to give a model and an exact optimum.
//!
//! The user's own arguments always stay. Where they name `{result}`, the command is taken as whole.

use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Highs,
    Cbc,
    Scip,
    Glpk,
    Clasp,
    Rc2,
    Other,
}

impl Tool {
    pub(crate) fn of(command: &[String]) -> Self {
        let stem = command.first().and_then(|program| Path::new(program).file_stem()?.to_str());
        match stem.unwrap_or_default() {
            "highs" => Self::Highs,
            "cbc" => Self::Cbc,
            "scip" => Self::Scip,
            "glpsol" => Self::Glpk,
            "clasp" => Self::Clasp,
            "rc2" => Self::Rc2,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_ilp(self) -> bool {
        matches!(self, Self::Highs | Self::Cbc | Self::Scip | Self::Glpk)
    }
}

/// What HiGHS finds in the file `{options}`. Without a place for its `log`, it litters the user's folder.
pub(super) fn highs_options(log: &Path) -> String {
    format!("mip_rel_gap = 0\nlog_file = {}\n", log.display())
}

/// The whole command, with places for the paths. An ILP solver that is ended by a signal writes
/// nothing, so it is told its `time`, which may be `by_cpu`.
pub(super) fn complete(command: &[String], time: Option<Duration>, by_cpu: bool) -> Vec<String> {
    let lacks = |part: &str| !command.iter().skip(1).any(|word| word.contains(part));
    let (mut first, mut last) = (Vec::new(), Vec::new());
    let seconds = time.map(|time| format!("{:.2}", time.as_secs_f64().min(1e6)));
    let whole_seconds = time.map(|time| time.as_secs().clamp(1, 1_000_000).to_string());
    let scip_limit = seconds.as_ref().map(|seconds| format!("set limits time {seconds}"));
    let (seconds, is_open) = (seconds.as_deref(), lacks("{result}"));
    match Tool::of(command) {
        Tool::Highs if is_open => {
            last.extend(flag("--options_file", lacks("--options_file").then_some("{options}")));
            last.extend(flag("--time_limit", seconds.filter(|_| lacks("--time_limit"))));
            last.extend(["--solution_file", "{result}"]);
        }
        // CBC obeys its words in order, so the user's come after the formula and our settings.
        Tool::Cbc => {
            first.extend(lacks("{}").then_some("{}"));
            if is_open {
                first.extend(["ratioGap", "0", "timeMode", if by_cpu { "cpu" } else { "elapsed" }]);
                first.extend(flag("seconds", seconds));
                last.extend(lacks("solve").then_some("solve"));
                last.extend(["solution", "{result}"]);
            }
        }
        Tool::Scip if is_open && lacks("{}") => {
            first.extend(["-c", "read \"{}\""]);
            first.extend(flag("-c", scip_limit.as_deref()));
            last.extend(["-c", "optimize", "-c", "write solution \"{result}\"", "-c", "quit"]);
        }
        Tool::Glpk => {
            first.extend(lacks("--lp").then_some("--lp"));
            if is_open {
                first.extend(flag("--tmlim", whole_seconds.as_deref()));
                last.extend(["-w", "{result}"]);
            }
        }
        // Its default, branch and bound, cannot prove the optimum of even a small board.
        Tool::Clasp => first.extend(lacks("--opt-strategy").then_some("--opt-strategy=usc")),
        Tool::Rc2 => first.extend(lacks("-vv").then_some("-vv")),
        _ => {}
    }
    let (program, own) = command.split_at(command.len().min(1));
    let mut words = program.to_vec();
    words.extend(first.into_iter().map(String::from));
    words.extend_from_slice(own);
    words.extend(last.into_iter().map(String::from));
    if !words.iter().any(|word| word.contains("{}")) {
        words.push("{}".into());
    }
    words
}

fn flag<'a>(name: &'a str, value: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    value.into_iter().flat_map(move |value| [name, value])
}

/// Whether the log of an ILP solver shows that its "optimum" is only within a gap of the bound.
pub(super) fn admits_a_gap(log: &str) -> bool {
    let bound = |name: &str| {
        log.lines()
            .rev()
            .find_map(|line| line.trim().strip_prefix(name)?.trim().parse::<f64>().ok())
    };
    let bounds = bound("Primal bound").zip(bound("Dual bound"));
    log.contains("within gap tolerance")
        || bounds.is_some_and(|(primal, dual)| (dual - primal).abs() > 0.999)
}
