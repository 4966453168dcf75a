//! One run of an outside solver on one file, in any format. Its models are not checked here.
//!
//! The file is written before the solver starts, so a run's measures are the solver's alone.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::tools::{self, Allowance, Tool};
use super::{Shape, Target, solution, trust};
use crate::sat::backend::Effort;
use crate::sat::output::{Claim, Output, Reader};
use crate::support::child::{self, Ended, Terms, Usage};
use crate::support::{Error, Result, Watch, Watched, refuse};

/// How long an optimiser may take to print its best model after it was asked to end.
const LAST_WORDS: Duration = Duration::from_millis(300);
/// The share of the time that an ILP solver is told to use. They all run over.
const OWN_SHARE: f64 = 0.8;
/// How much of an ILP solver's log or file is read, beside a line for each variable.
const SPARE_BYTES: usize = 64 << 20;

/// A formula in a folder of its own.
pub(crate) struct Posed {
    folder: TempDir,
    formula: PathBuf,
}

impl Posed {
    pub(crate) fn new(
        target: Target,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        watch: &Watch,
    ) -> Result<Self> {
        let folder = child::scratch_folder()?;
        let formula = folder.path().join("formula").with_extension(target.extension());
        let written = File::create(&formula).and_then(|file| {
            let mut out = BufWriter::new(Watched::new(file, watch));
            content(&mut out).and_then(|()| out.flush())
        });
        written.or_else(|error| watch.check().and(Err(Error::io(&formula, error))))?;
        Ok(Self { folder, formula })
    }

    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

pub(crate) struct Call<'a> {
    /// As the user gave it.
    pub(crate) command: &'a [String],
    pub(crate) posed: &'a Posed,
    pub(crate) shape: Shape<'a>,
    /// Where a DRAT proof is wanted.
    pub(crate) proof: Option<&'a Path>,
}

pub(crate) struct Ran {
    /// A solver that was stopped says "unknown". One that failed is [`Error::Outside`].
    pub(crate) said: Result<Output>,
    /// Whether it said that there is a model, and gave none.
    pub(crate) owes_a_model: bool,
    pub(crate) effort: Effort,
    pub(crate) ended: Ended,
}

impl Call<'_> {
    /// Runs it for as long as `watch` does.
    pub(crate) fn within(&self, watch: &Watch) -> Result<Ran> {
        let clean_up =
            if self.shape.target == Target::Dimacs { Duration::ZERO } else { LAST_WORDS };
        let watch = watch.leaving(clean_up);
        let cpu = std::env::var(child::CPU_VARIABLE).ok();
        let cpu = cpu.and_then(|seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok());
        let cpu = cpu.map(|cpu| cpu.saturating_sub(cpu_time::ProcessTime::now().as_duration()));
        let time = watch.time_left().into_iter().chain(cpu).min().map(|it| it.mul_f64(OWN_SHARE));
        let terms = Terms { clean_up, ..Terms::default() };
        self.run(Allowance { time, by_cpu: cpu.is_some() }, terms, |_| watch.stopped())
    }

    /// Whether the answer is an ILP solver's solution file.
    fn is_ilp(&self) -> bool {
        let target = self.shape.target;
        target == Target::Lp || target != Target::Dimacs && Tool::of(self.command).is_ilp()
    }

    pub(crate) fn run(
        &self,
        allowance: Allowance,
        terms: Terms,
        must_end: impl Fn(Usage) -> bool,
    ) -> Result<Ran> {
        let &Self { command, posed, shape, proof } = self;
        let words = match shape.target {
            _ if command.is_empty() => refuse!("the command is empty"),
            Target::Dimacs => tools::complete_for_dimacs(command, proof.is_some()),
            _ => tools::complete(command, allowance),
        };
        let (is_ilp, most) = (self.is_ilp(), SPARE_BYTES + 200 * shape.variables);
        let (mut printed, mut log, mut effort) =
            (Reader::new(shape), Vec::new(), Effort::default());
        let (process, start) = (self.process(&words)?, Instant::now());
        let ended = child::oversee(process, terms, must_end, |bytes| {
            effort.feed(bytes, start.elapsed());
            if is_ilp {
                log.drain(..if log.len() > most { most / 2 } else { 0 });
                log.extend_from_slice(bytes);
            } else {
                printed.feed(bytes);
            }
            Ok(())
        })?;
        let was_stopped = was_stopped(&ended);
        if !ended.ended_by_us {
            effort.read_value(ended.wall);
        }
        let (log, result) = (String::from_utf8_lossy(&log), File::open(posed.beside("result")));
        // A solver that is interrupted may leave no result file, or an empty one.
        let (mut filed, mut text) = (Reader::new(shape), Vec::new());
        let length = result.and_then(|mut file| match is_ilp {
            true => io::copy(&mut file.take(most as u64), &mut text),
            false => io::copy(&mut file, &mut filed),
        });
        let has_result = matches!(length, Ok(1..));
        let lines = if has_result { filed } else { printed };
        let owes_a_model = lines.owes_a_model();
        let output = if is_ilp {
            let text = if has_result { &String::from_utf8_lossy(&text) } else { &log };
            solution::read(text, shape, words.iter().any(|word| word == "{options}"))
        } else if was_stopped {
            Ok(lines.stop())
        } else {
            lines.finish()
        };
        let took = ended.wall.max(ended.cpu);
        let is_exact = |output: &Output| {
            shape.target == Target::Dimacs || trust::is_exact(output, command, &words, &log, took)
        };
        let said = match output {
            output if was_stopped => Ok(output.unwrap_or_default().cut_short()),
            Err(Error::Input(_)) if is_ilp && !has_result && ended.status.success() => {
                let lack = "it wrote no solution of HiGHS, CBC, SCIP or GLPK to `{result}`";
                Err(Error::Outside(format!("{}; {lack}", ended.complaint())))
            }
            output if !self.agrees(&ended, &output) => Err(Error::Outside(ended.complaint())),
            Err(Error::Input(fault)) => {
                Err(Error::Outside(format!("cannot read the output of `{}`: {fault}", ended.name)))
            }
            Ok(output) if !is_exact(&output) => Ok(output.without_claim()),
            output => output,
        };
        Ok(Ran { said, owes_a_model, effort, ended })
    }

    fn process(&self, words: &[String]) -> Result<Command> {
        let [result, options, log, spare] =
            ["result", "options", "log", "proof.drat"].map(|name| self.posed.beside(name));
        if Tool::of(self.command) == Tool::Highs {
            let written = fs::write(&options, tools::highs_options(&log));
            written.map_err(|error| Error::io(&options, error))?;
        }
        let places = [
            ("{}", &*self.posed.formula),
            ("{result}", &result),
            ("{options}", &options),
            ("{proof}", self.proof.unwrap_or(&spare)),
        ];
        let mut process = Command::new(filled(&words[0], &places));
        process.args(words[1..].iter().map(|word| filled(word, &places)));
        Ok(process)
    }

    /// Whether the exit status goes with what was printed, as the competitions define it.
    fn agrees(&self, ended: &Ended, output: &Result<Output>) -> bool {
        match (ended.status.code(), output.as_ref().map(|output| output.claim)) {
            (Some(0), _) | (Some(10 | 20 | 30), Err(_)) => true,
            (Some(10 | 30), Ok(claim)) => matches!(claim, Claim::Satisfiable | Claim::Optimal),
            (Some(20), Ok(claim)) => claim == Claim::Unsatisfiable,
            // Solvers give up with any status, but clasp says the same of a file that it cannot read.
            (_, Ok(Claim::Unknown)) => ended.error_line().is_none(),
            // clasp adds 1 if it is interrupted, and HiGHS exits with 1 at a limit.
            (Some(11), Ok(Claim::Satisfiable)) => self.shape.target != Target::Dimacs,
            (Some(1), Ok(Claim::Satisfiable)) => self.is_ilp(),
            _ => false,
        }
    }
}

/// `word` with a path in each of its places.
fn filled(word: &str, places: &[(&str, &Path)]) -> OsString {
    match places.iter().find_map(|(place, path)| Some((word.split_once(place)?, path))) {
        Some(((before, after), path)) => {
            OsString::from_iter([&filled(before, places), path.as_os_str(), &filled(after, places)])
        }
        None => word.into(),
    }
}

/// Whether we ended it, or a limit of its own: the program `timeout`, an alarm or `ulimit -t`.
pub(crate) fn was_stopped(&Ended { status, ended_by_us, .. }: &Ended) -> bool {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        use rustix::process::Signal;
        return ended_by_us || [Signal::ALARM, Signal::XCPU].map(Signal::as_raw).contains(&signal);
    }
    ended_by_us || status.code() == Some(124)
}
