//! `polycover check --random`: makes cases until answers disagree, then shrinks that case.

use polycover::check::{self, Contender, Entry, Question, Verdict};
use polycover::generate::{judge_problem, ruled_puzzle};
use polycover::input::{self, Format};
use polycover::{Cancel, Limits, Problem, Result, Settings};

use super::finding::{Finding, free_name};
use super::saved::{CASES, Folder, Saved};
use super::table::{self, Row};
use super::{Args, answers, flags_of};
use crate::cli::method::{on_interrupt, words};
use crate::cli::output::{self, OutputFile};
use crate::cli::present::Printer;
use crate::cli::progress::Job;
use crate::cli::source::Case;
use crate::cli::{Exit, cases};

/// A program gets several cases a run, as from its judge, which shows state left over between them.
const BATCH: usize = 25;

struct Trial<'a> {
    args: &'a Args,
    program: Option<Vec<String>>,
    /// The judge whose limits the cases keep to.
    judge: Option<Format>,
    question: Question,
    limits: Limits,
    cancel: Cancel,
}

pub fn run(args: &Args, count: usize) -> Result<Exit> {
    let program = args.program.as_deref().map(|command| words("--program", command)).transpose()?;
    let judge = args.source.details.format.or(program.is_some().then_some(Format::Boardcover2));
    let cancel = on_interrupt();
    let limits = args.random_limits(&cancel);
    let trial = Trial { args, program, judge, question: args.question(judge), limits, cancel };
    let chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let mut printer = Printer::new(chosen_file.is_some());

    let job = Job::start(0, String::new);
    let (mut agreed, mut open) = (0, Vec::new());
    for first in (1..=count).step_by(BATCH).take_while(|_| !trial.cancel.is_cancelled()) {
        job.update(|| format!("{} of {count} cases done", first - 1));
        let numbers = first..=count.min(first + BATCH - 1);
        let batch = numbers.map(|number| trial.case(number)).collect::<Result<Vec<_>>>()?;
        let rows = match Finding::new(trial.rows(&batch)?) {
            Ok(finding) => {
                job.update(|| format!("shrinking case {}", finding.culprit().case));
                return trial.report(finding, chosen_file);
            }
            Err(rows) => rows,
        };
        if args.json {
            table::print(&mut printer, &rows, true)?;
        }
        agreed += rows.iter().filter(|row| row.verdict == Verdict::Agree).count();
        open.extend(rows.into_iter().filter(|row| row.verdict != Verdict::Agree));
    }
    if !args.json {
        if !open.is_empty() {
            table::print(&mut printer, &open, false)?;
        }
        let inconclusive = open.len();
        printer.print(&format!("{agreed} agree, 0 disagree, {inconclusive} inconclusive\n"))?;
    }
    Ok(if agreed == count { Exit::Answered } else { Exit::Stopped })
}

impl Trial<'_> {
    fn case(&self, number: usize) -> Result<Case> {
        let problem = match self.judge {
            Some(format) => judge_problem(self.args.seed_of(number), format)?,
            None if number % 5 >= 3 => ruled_puzzle(self.args.seed_of(number)).into(),
            None => self.any_problem(self.args.seed_of(number)),
        };
        Ok(Case::new(number, problem))
    }

    /// Only a board has symmetries to count by.
    fn any_problem(&self, mut seed: u64) -> Problem {
        loop {
            let problem = check::random_problem(seed);
            if !self.args.unique || matches!(problem, Problem::Board(_)) {
                return problem;
            }
            seed = seed.wrapping_add(1 << 32);
        }
    }

    /// The judge's cases are too large for the weakest encodings.
    fn settings(&self, number: usize) -> Settings {
        if self.judge.is_some() {
            Settings::default()
        } else {
            check::random_settings(self.args.seed_of(number))
        }
    }

    fn rows(&self, batch: &[Case]) -> Result<Vec<Row>> {
        let mut theirs = Vec::<Entry>::new().into_iter();
        if let Some((command, format)) = self.program.as_ref().zip(self.judge) {
            let problems: Vec<Problem> = batch.iter().map(|case| case.problem.clone()).collect();
            theirs = check::run_program(command, &problems, format, &self.limits)?.into_iter();
        }
        let work = |case: &Case, limits: &Limits| {
            let contenders = self.args.contenders(self.question, self.settings(case.number))?;
            answers(&contenders, &case.problem, self.question, limits, Contender::answer_or_crash)
        };
        let mut rows = Vec::new();
        cases::in_order(batch, &self.limits, work, |case, mut entries| {
            entries.extend(theirs.next());
            rows.push(Row::new(case.number, case.problem.clone(), self.question, entries));
            Ok(())
        })?;
        Ok(rows)
    }

    /// The flags that run a file as case `number` was run.
    fn flags(&self, number: usize, problem: &Problem) -> Result<Vec<String>> {
        let (args, solvers) = (self.args, self.args.solvers());
        let contenders = args.contenders(self.question, self.settings(number))?;
        let engines = contenders[..contenders.len() - solvers.len()].iter().map(|own| &*own.label);
        let mut flags = vec!["--engine".into(), Vec::from_iter(engines).join(",")];
        flags.extend(solvers.iter().flat_map(|named| named.flags()));
        flags.extend(args.program.iter().flat_map(|line| ["--program".into(), line.clone()]));
        flags.extend(self.judge.iter().flat_map(|judge| ["--format".into(), judge.to_string()]));
        flags
            .extend(args.counts().then(|| if args.unique { "--unique" } else { "--count" }.into()));
        flags.extend(["--time-limit".into(), args.random_time_limit().as_secs_f64().to_string()]);
        // A judge's file names no goal, and counting would take it for a tiling.
        if args.counts() && matches!(problem, Problem::Board(_)) {
            flags.extend(["--goal".into(), problem.goal().to_string()]);
        }
        let settings = args.settings(self.settings(number))?;
        if settings != Settings::default() {
            flags.extend(flags_of(&settings));
        }
        Ok(flags)
    }

    /// Shrinks the finding where that can be done, saves it, and shows it.
    fn report(&self, seen: Finding, chosen_file: Option<OutputFile>) -> Result<Exit> {
        let rerun = |cases: &[Case]| {
            let rows = (!self.cancel.is_cancelled()).then(|| self.rows(cases).ok())?;
            // Ctrl-C may have reached the program too, and that is no fault of its own.
            rows.filter(|_| !self.cancel.is_cancelled())
        };
        // Each step would take the whole time limit, and end at a case that only just overruns it.
        let shrunk = (!seen.is_overrun()).then(|| seen.shrunk(self.judge.is_some(), &rerun));
        let (finding, fate) = match shrunk {
            Some(Some(least)) => (least, "it is shrunk and saved"),
            Some(None) if !self.cancel.is_cancelled() => {
                (seen.alone(), "that did not happen again, so it is saved unshrunk")
            }
            _ => (seen.alone(), "it is saved unshrunk"),
        };

        let problems: Vec<Problem> = finding.0.iter().map(|row| row.problem.clone()).collect();
        let text = match self.judge {
            Some(format) => input::write_as(&problems, format)?,
            None => input::write(&problems)?.1,
        };
        let number = finding.culprit().case;
        let stem = format!("disagreement-{}-{number}", self.args.seed);
        let path = self.args.output.clone().unwrap_or_else(|| free_name(&stem));
        chosen_file.map_or_else(|| OutputFile::open(&path), Ok)?.write(&text)?;
        output::note(format_args!(
            "case {number} {}; {fate} as {}",
            finding.symptom(),
            path.display()
        ));
        let (flags, shown) =
            (self.flags(number, &problems[0])?, path.to_string_lossy().into_owned());
        let words = shell_words::join([&shown].into_iter().chain(&flags));
        output::note(format_args!("to see it again: polycover check {words}"));
        if self.args.save.is_some() || self.args.output.is_none() {
            let folder = Folder::create(
                self.args.save.as_deref(),
                &format!("finding-{}-{number}", self.args.seed),
            )?;
            folder.file(CASES)?.write(&text)?;
            folder.write_index(Saved::Disagreement { seen: finding.symptom(), flags })?;
            let path = folder.0.to_string_lossy();
            output::note(format_args!(
                "or: polycover check --replay {}",
                shell_words::quote(&path)
            ));
        }
        let mut printer = Printer::new(true);
        table::print(&mut printer, &finding.0, self.args.json)?;
        if !self.args.json {
            printer.print(&format!("\nThe input:\n{text}"))?;
        }
        Ok(Exit::Failed)
    }
}
