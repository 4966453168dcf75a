//! `polycover check --random`: makes cases until answers disagree, then shrinks that case.

use std::time::Duration;

use polycover::check::{self, Entry, Question, Verdict};
use polycover::generate::{judge_problem, shrink};
use polycover::input::{self, Format};
use polycover::{Cancel, Error, Limits, Problem, Result, Settings};

use super::table::{self, Row};
use super::{Args, answers, exit};
use crate::cli::method::{on_interrupt, words};
use crate::cli::output::{self, OutputFile};
use crate::cli::progress::Job;
use crate::cli::source::Case;
use crate::cli::{Exit, cases};

/// A program gets several cases a run, as from its judge, which shows state left over between them.
const BATCH: usize = 25;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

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
    let limits = args
        .resources
        .limits(&cancel)
        .time(args.resources.time_limit.unwrap_or(DEFAULT_TIME_LIMIT));
    let trial = Trial { args, program, judge, question: args.question(judge), limits, cancel };
    let chosen_file = OutputFile::open_if(args.output.as_ref())?;

    let job = Job::start(0, String::new);
    let (mut agreed, mut open) = (0, Vec::new());
    for first in (1..=count).step_by(BATCH).take_while(|_| !trial.cancel.is_cancelled()) {
        job.update(|| format!("{} of {count} cases done", first - 1));
        let numbers = first..=count.min(first + BATCH - 1);
        let batch = numbers.map(|number| trial.case(number)).collect::<Result<Vec<_>>>()?;
        let rows = trial.rows(&batch)?;
        if let Some(index) = rows.iter().position(|row| row.verdict == Verdict::Disagree) {
            job.update(|| format!("shrinking case {}", batch[index].number));
            return trial.report(&batch[..=index], chosen_file);
        }
        if args.json {
            table::print(&rows, true)?;
        }
        agreed += rows.iter().filter(|row| row.verdict == Verdict::Agree).count();
        open.extend(rows.into_iter().filter(|row| row.verdict != Verdict::Agree));
    }
    if !args.json {
        if !open.is_empty() {
            table::print(&open, false)?;
        }
        let inconclusive = open.len();
        output::print(&format!("{agreed} agree, 0 disagree, {inconclusive} inconclusive\n"))?;
    }
    Ok(if agreed == count { Exit::Answered } else { Exit::Stopped })
}

impl Trial<'_> {
    /// Different seeds share no case.
    fn seed(&self, number: usize) -> u64 {
        self.args.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(number as u64)
    }

    fn case(&self, number: usize) -> Result<Case> {
        let problem = match self.judge {
            Some(format) => judge_problem(self.seed(number), format)?,
            None => self.any_problem(self.seed(number)),
        };
        Ok(Case { number, problem })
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
            check::random_settings(self.seed(number))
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
            answers(&contenders, &case.problem, self.question, limits)
        };
        let mut rows = Vec::new();
        cases::in_order(batch, &self.limits, &self.cancel, work, |case, mut entries| {
            entries.extend(theirs.next());
            rows.push(Row::new(case.number, case.problem.clone(), self.question, entries));
            Ok(())
        })?;
        Ok(rows)
    }

    fn fails(&self, batch: &[Case]) -> bool {
        !self.cancel.is_cancelled()
            && self
                .rows(batch)
                .is_ok_and(|rows| rows.iter().any(|row| row.verdict == Verdict::Disagree))
    }

    /// Drops the cases that the disagreement does not need, shrinks the rest, and saves them.
    fn report(&self, batch: &[Case], chosen_file: Option<OutputFile>) -> Result<Exit> {
        let mut kept = batch.to_vec();
        if self.fails(&batch[batch.len() - 1..]) {
            kept.drain(..batch.len() - 1);
        }
        for index in (0..kept.len()).rev() {
            let fewer = [&kept[..index], &kept[index + 1..]].concat();
            if !fewer.is_empty() && self.fails(&fewer) {
                kept = fewer;
            }
        }
        for index in 0..kept.len() {
            let mut trying = kept.clone();
            kept[index].problem =
                shrink(&kept[index].problem, self.judge.is_some(), &mut |smaller| {
                    trying[index].problem = smaller.clone();
                    self.fails(&trying)
                });
        }

        let problems: Vec<Problem> = kept.iter().map(|case| case.problem.clone()).collect();
        let text = match self.judge {
            Some(format) => input::write_as(&problems, format)?,
            None => input::write(&problems)?.1,
        };
        let number = batch[batch.len() - 1].number;
        let path = self.args.output.clone();
        let path =
            path.unwrap_or_else(|| format!("disagreement-{}-{number}.txt", self.args.seed).into());
        chosen_file.map_or_else(|| OutputFile::open(&path), Ok)?.write(&text)?;
        output::note(format_args!(
            "case {number} disagrees; it is shrunk and saved as {}",
            path.display()
        ));
        if self.judge.is_none() {
            let settings = self.args.encoding.settings(self.settings(number))?;
            let fresh = if settings.incremental { "" } else { " --fresh" };
            output::note(format_args!(
                "its settings: {settings} --search {}{fresh}",
                settings.search
            ));
        }
        let rows = match self.rows(&kept) {
            Err(Error::Stopped) => Vec::new(),
            other => other?,
        };
        table::print(&rows, self.args.json)?;
        if !self.args.json {
            output::print(&format!("\nThe input:\n{text}"))?;
        }
        Ok(exit([Verdict::Disagree].into_iter()))
    }
}
