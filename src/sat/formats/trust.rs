//! When an optimiser's "optimal" or "infeasible" counts as a bound.
//!
//! An ILP solver means both words only up to its tolerances, cutoffs and limits. So each of its
//! arguments must be one that is known to change just the search. The competitions' formats define
//! the words exactly, so there only the arguments that are known to change the question count.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::tools::{Tool, is_option};
use crate::sat::output::{Claim, Output};

/// Options that keep a solver exact. `=` marks one with a value, and `=0` one that must be zero.
fn harmless(tool: Tool) -> &'static str {
    match tool {
        Tool::Cbc => {
            "solv(e branch(andcut quit exit stop end stat(istics import= solu(tion= sec(onds= \
             timem(ode= ratio(gap=0 allow(ablegap=0 thread(s= log(level= slog(level= mess(ages= \
             randoms(eed= randomc(bcseed= presolve= preprocess= cuts(onoff= heur(isticsonoff= \
             strat(egy= node(strategy= strong(branching= trust(pseudocosts= cost(strategy= \
             cutd(epth= passc(uts= passt(reecuts= passf(easibilitypump= clique(cuts= flow(covercuts= \
             gomory(cuts= knapsack(cuts= mixed(integerroundingcuts= probing(cuts= two(mircuts= \
             zero(halfcuts= feas(ibilitypump= greedy(heuristic= round(ingheuristic= rins= rens= \
             divings(ome= proximity(search= scal(ing= perturb(ation= printi(ngoptions="
        }
        Tool::Highs => {
            "model_file= solution_file= time_limit= threads= parallel= presolve= random_seed= \
             mip_rel_gap=0 mip_abs_gap=0 log_file= output_flag= log_to_console= \
             mip_heuristic_effort= mip_detect_symmetry= mip_allow_restart= write_solution_style= \
             write_solution_to_file="
        }
        Tool::Scip => {
            "c f q l= r= read opt(imize write solution quit set limits time gap=0 absgap=0 display \
             statistics verblevel emphasis presolving heuristics separating off fast aggressive \
             default optimality feasibility easycip hardlp randomization randomseedshift"
        }
        _ => {
            "lp w= write= o= output= log= tmlim= seed= mipgap=0 first last mostf drtom pcost dfs \
             bfs bestp bestb intopt nointopt presol nopresol binarize fpump proxy gomory mir cover \
             clique cuts simplex primal dual scale noscale"
        }
    }
}

/// The first setting in a solver's `command` under which its "optimal" or "infeasible" may be
/// false. With such a one, a run takes the solver's packing and no bound from it.
pub fn inexact_setting(command: &[String]) -> Option<String> {
    let (tool, _, own) = Tool::split(command);
    let words = || own.iter().map(String::as_str);
    let found = match tool {
        Tool::Minisat | Tool::Other => None,
        Tool::Clasp => words().find(|&word| {
            let changes = ["opt-m(ode", "opt-b(ound", "opt-sto(p", "opt-i(gnore"];
            !word.ends_with("=opt") && changes.iter().any(|name| is_option(word, name))
        }),
        // It prints ever worse models after "optimum found". Short options may stand together.
        Tool::Rc2 => words().find(|word| {
            let short = word.strip_prefix('-').unwrap_or_default();
            short.trim_start_matches(['a', 'i', 'm', 'v', 'x']).starts_with('e')
                || is_option(word, "en(um")
        }),
        // Its ILP solvers have gaps, and further files could hold further constraints.
        Tool::Minizinc => words().find(|word| {
            let word = word.to_lowercase();
            let changes = ["gap", "param", "cbc-flag", "cbcarg", "backend-flag", "fzn-flag"];
            word.starts_with('-') && changes.iter().any(|part| word.contains(part))
                || [".mzn", ".mpc"].iter().any(|end| word.ends_with(end))
        }),
        // It reads that file without being asked.
        Tool::Scip if Path::new("scip.set").exists() => Some("scip.set"),
        Tool::Scip => return first_unknown(tool, words().flat_map(str::split_whitespace)),
        Tool::Highs => {
            let own = with_options_file(own);
            return first_unknown(tool, own.iter().map(String::as_str));
        }
        _ => return first_unknown(tool, words()),
    };
    found.map(String::from)
}

/// HiGHS's arguments, with the settings of each options file that can be read in its place.
fn with_options_file(own: &[String]) -> Vec<String> {
    let (mut all, mut words) = (Vec::new(), own.iter().map(String::as_str));
    while let Some(word) = words.next() {
        let attached = word.split_once('=').map(|(_, path)| path);
        let path = is_option(word, "options_file").then(|| attached.or_else(|| words.next()));
        match path.flatten().filter(|path| Path::new(path).is_file()).map(fs::read_to_string) {
            Some(Ok(text)) => {
                let lines = text.lines().map(|line| line.replace([' ', '\t'], ""));
                all.extend(lines.filter(|line| !line.is_empty() && !line.starts_with('#')));
            }
            _ if attached.is_none() && path == Some(Some("{options}")) => {}
            _ => all.push(word.into()),
        }
    }
    all
}

fn first_unknown<'a>(tool: Tool, mut words: impl Iterator<Item = &'a str>) -> Option<String> {
    while let Some(word) = words.next() {
        let mut value = || word.split_once('=').map(|(_, value)| value).or_else(|| words.next());
        let mut options = harmless(tool).split(' ').map(|it| Vec::from_iter(it.split('=')));
        let is_known = match options.find(|option| is_option(word, option[0])).as_deref() {
            Some([_, "0"]) => value().and_then(|it| it.parse().ok()) == Some(0.0),
            Some([_, _]) => value().is_some(),
            Some(_) => true,
            None => {
                let bare = word.trim_matches('"');
                ["{}", "{result}"].contains(&bare)
                    || bare.ends_with(".lp")
                    || bare.parse::<f64>().is_ok()
            }
        };
        if !is_known {
            return Some(word.into());
        }
    }
    None
}

/// Whether the claim of a solver that ended by itself is exact. `completed` is its `command` with our
/// own arguments, and it `took` so long by the wall or by the processor. If its claim is loose, a
/// script around it must let a `log` through that shows its settings, or that it closed the gap.
pub(super) fn is_exact(
    output: &Output,
    command: &[String],
    completed: &[String],
    log: &str,
    took: Duration,
) -> bool {
    let is_infeasible = output.claim == Claim::Unsatisfiable;
    let figure = |name: &str| {
        log.lines().rev().find_map(|it| it.trim().strip_prefix(name)?.trim().parse::<f64>().ok())
    };
    let gap = figure("Primal bound").zip(figure("Dual bound")).map(|(a, b)| (a - b).abs());
    if !is_infeasible && gap > Some(0.999) || log.contains("within gap tolerance") {
        return false;
    }
    let echo =
        log.lines().find_map(|it| it.strip_prefix("command line - ")?.split(" (default").next());
    let echo = Vec::from_iter(echo.unwrap_or_default().split(' ').map(String::from));
    let (command, completed) = match Tool::of(command) {
        Tool::Other if Tool::of(&echo) == Tool::Cbc => (&echo[..], &echo[..]),
        Tool::Other => return !output.is_loose || gap.is_some(),
        _ => (command, completed),
    };
    // CBC takes a relaxation that its clock cut off for an infeasible one. Its preprocessing
    // does so first, on a clock that counts some of the time twice.
    let took = took.as_secs_f64() * if is_infeasible { 2.0 } else { 1.0 };
    let ran_out =
        Tool::of(command) == Tool::Cbc && cbc_seconds(completed).is_some_and(|it| took >= it);
    !ran_out && inexact_setting(command).is_none()
}

/// The least time limit among the words.
fn cbc_seconds(words: &[String]) -> Option<f64> {
    let limits = (0..words.len()).filter(|&at| is_option(&words[at], "sec(onds")).map(|at| {
        let attached = words[at].split_once('=').map(|(_, value)| value);
        attached.or(words.get(at + 1).map(String::as_str)).and_then(|it| it.parse().ok())
    });
    limits.map(|limit| limit.unwrap_or(0.0)).reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_of_the_search_pass() {
        for (line, culprit) in [
            ("cbc -presolve off -sec 9 threads 2 -cuts=root ratio 0.0", None),
            ("cbc {} solve solution {result}", None),
            ("cbc inc 2", Some("inc")),
            ("timeout 9 cbc -cutoff=-3", Some("-cutoff=-3")),
            ("cbc ratioGap 0.1", Some("ratioGap")),
            ("highs --presolve off --threads=2", None),
            ("highs --solver simplex", Some("--solver")),
            ("highs --options_file absent.txt", Some("--options_file")),
            ("scip -q -c 'set limits time 5'", None),
            ("scip -c 'set limits objective 7'", Some("objective")),
            ("glpsol --cuts --tmlim 3", None),
            ("glpsol --minisat --objbnd 4", Some("--minisat")),
            ("clasp --opt-strategy=bb -t 2 --opt-mode=opt", None),
            ("clasp --opt-mode=opt,-9", Some("--opt-mode=opt,-9")),
            ("rc2.py -ax -s glucose4", None),
            ("rc2.py -ae 5", Some("-ae")),
            ("minizinc --solver chuffed -f -p 2", None),
            ("minizinc --solver highs --relGap 0.1", Some("--relGap")),
            ("minizinc more.mzn", Some("more.mzn")),
        ] {
            let command = shell_words::split(line).unwrap();
            assert_eq!(inexact_setting(&command).as_deref(), culprit, "{line}");
        }
    }
}
