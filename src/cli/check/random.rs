//! `polycover check --random`: makes cases until answers disagree, then shrinks that case.

use std::path::PathBuf;

use polycover::check::{self, Disagreement, Finding, Question, Row, Verdict};
use polycover::input::{self, Format};
use polycover::{Cancel, Error, Limits, Problem, Result, Settings};

use super::{Args, flags_of, replay_command, sum_up, table};
use crate::cli::method::{on_interrupt, words};
use crate::cli::output::{self, OutputFile};
use crate::cli::present::Printer;
use crate::cli::progress::Job;
use crate::cli::{Exit, within};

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
    let (cancel, question) = (on_interrupt(), args.question(judge));
    let trial =
        Trial { args, program, judge, question, limits: args.random_limits(&cancel), cancel };
    let chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let mut printer = Printer::new(chosen_file.is_some());

    let job = Job::start(0, String::new);
    let (mut verdicts, mut open) = (Vec::new(), Vec::new());
    for first in (1..=count).step_by(BATCH) {
        job.update(|| format!("{} of {count} cases done", first - 1));
        let case = |number| Ok((number, check::random_case(args.seed, number, judge, question)?));
        let batch = (first..=count).take(BATCH).map(case).collect::<Result<Vec<_>>>()?;
        let rows = match trial.rows(&batch).map(Disagreement::new) {
            Err(Error::Stopped) => break,
            Err(error) => return Err(error),
            Ok(Ok(seen)) => {
                job.update(|| format!("shrinking case {}", seen.culprit().case));
                return trial.report(seen, chosen_file);
            }
            Ok(Err(rows)) => rows,
        };
        if args.json {
            table::print(&mut printer, &rows, true)?;
        }
        verdicts.extend(rows.iter().map(|row| row.verdict));
        open.extend(rows.into_iter().filter(|row| row.verdict != Verdict::Agree));
    }
    if !args.json && !open.is_empty() {
        table::print(&mut printer, &open, false)?;
    }
    sum_up(&mut printer, &verdicts, count, args.json)
}

impl Trial<'_> {
    /// The judge's cases are too large for the weakest encodings.
    fn settings(&self, number: usize) -> Settings {
        match self.judge {
            Some(_) => Settings::default(),
            None => check::random_settings(check::seed_of_case(self.args.seed, number)),
        }
    }

    /// A signal may have reached a program too, so an interrupted run shows nothing.
    fn rows(&self, batch: &[(usize, Problem)]) -> Result<Vec<Row>> {
        let go_on = || if self.cancel.is_cancelled() { Err(Error::Stopped) } else { Ok(()) };
        go_on()?;
        let (mut theirs, mut rows) = (Vec::new(), Vec::new());
        if let Some((command, format)) = self.program.as_ref().zip(self.judge) {
            let problems = Vec::from_iter(batch.iter().map(|case| case.1.clone()));
            theirs = check::run_program(command, &problems, format, &self.limits)?;
        }
        let work = |&at: &usize, limits: &Limits| {
            let ((number, problem), theirs) = (&batch[at], theirs.get(at).cloned());
            let contenders = self.args.contenders(self.question, self.settings(*number))?;
            Row::new(*number, problem, self.question, &contenders, theirs, limits)
        };
        polycover::in_order(&Vec::from_iter(0..batch.len()), &self.limits, work, |&at, row| {
            rows.push(row.map_err(|error| within(format_args!("case {}", batch[at].0), error))?);
            Ok(())
        })?;
        go_on().map(|()| rows)
    }

    /// The flags that run a file as `row` was run.
    fn flags(&self, row: &Row) -> Result<Vec<String>> {
        let (args, usual) = (self.args, self.settings(row.case));
        let engines = args.engines(self.question)?.into_iter().map(|engine| engine.name());
        let mut flags = vec!["--engine".into(), Vec::from_iter(engines).join(",")];
        flags.extend(args.outsiders());
        flags.extend((self.question == Question::Thorough).then(|| "--thorough".into()));
        flags.extend(self.judge.iter().flat_map(|judge| ["--format".into(), judge.to_string()]));
        flags
            .extend(args.counts().then(|| if args.unique { "--unique" } else { "--count" }.into()));
        flags.extend(["--time-limit".into(), args.shelf().time_limit.as_secs_f64().to_string()]);
        // A judge's file names no goal, and counting would take it for a tiling.
        if args.counts() && matches!(row.problem, Problem::Board(_)) {
            flags.extend(["--goal".into(), row.problem.goal().to_string()]);
        }
        let settings = args.encoding.settings(usual)?;
        if settings != Settings::default() {
            flags.extend(flags_of(&settings));
        }
        Ok(flags)
    }

    /// Shrinks the disagreement where that can be done, saves it, and shows it.
    fn report(&self, seen: Disagreement, chosen_file: Option<OutputFile>) -> Result<Exit> {
        let (args, rerun) = (self.args, |cases: &[_]| self.rows(cases).ok());
        let shrunk = (!seen.is_overrun()).then(|| seen.shrunk(self.judge.is_some(), &rerun));
        let fate = match &shrunk {
            None => "it is saved unshrunk",
            _ if self.cancel.is_cancelled() => "shrinking was interrupted, and it is saved",
            Some(Some(_)) => "it is shrunk and saved",
            Some(None) => "that did not happen again, so it is saved unshrunk",
        };
        let least = shrunk.flatten().unwrap_or_else(|| seen.alone());

        let problems = Vec::from_iter(least.rows().iter().map(|row| row.problem.clone()));
        let text = match self.judge {
            Some(format) => input::write_as(&problems, format)?,
            None => input::write(&problems)?.1,
        };
        let (number, seen, flags) =
            (least.culprit().case, least.symptom(), self.flags(least.culprit())?);
        let stem = format!("disagreement-{}-{number}", args.seed);
        let path = args.output.clone().unwrap_or_else(|| free_name(&stem));
        chosen_file.map_or_else(|| OutputFile::open(&path), Ok)?.write(&text)?;
        let shown = path.to_string_lossy().into_owned();
        let words = shell_words::join([&shown].into_iter().chain(&flags));
        output::note(format_args!("case {number} {seen}; {fate} as {shown}"));
        output::note(format_args!("to see it again: polycover check {words}"));
        if args.save.is_some() || args.output.is_none() {
            let finding = Finding::Disagreement { seen, flags };
            let folder = args.shelf().keep_cases(number, &text, &finding)?;
            output::note(format_args!("or: {}", replay_command(&folder, &args.outsiders())));
        }
        let mut printer = Printer::new(true);
        table::print(&mut printer, least.rows(), args.json)?;
        if !args.json {
            printer.print(&format!("\nThe input:\n{text}"))?;
        }
        Ok(Exit::Failed)
    }
}

/// `STEM.txt`, or else `STEM-2.txt` and so on. A link that leads nowhere takes its name too.
fn free_name(stem: &str) -> PathBuf {
    let (mut path, mut copy) = (PathBuf::from(format!("{stem}.txt")), 1_u64);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = format!("{stem}-{copy}.txt").into();
    }
    path
}
