//! `polycover check --random`: makes cases until answers disagree, then shrinks that case.

use std::path::PathBuf;

use itertools::{Itertools, chain};
use polycover::check::{Campaign, Finding, Question, Row, Shelf, Verdict, run_program};
use polycover::input::{self, Format};
use polycover::{Error, Problem, Result, Settings};

use super::{Args, RANDOM_TIME, replay_command, table};
use crate::cli::Exit;
use crate::cli::method::{on_interrupt, words};
use crate::cli::output::{OutputFile, note};
use crate::cli::present::Printer;
use crate::cli::progress::Job;

pub fn run(args: &Args, count: usize) -> Result<Exit> {
    let program = args.program.as_deref().map(|command| words("--program", command)).transpose()?;
    let judge = args.source.details.format.or(program.is_some().then_some(Format::Boardcover2));
    let (cancel, question) = (on_interrupt(), args.question(judge));
    let (limits, shelf) = (args.limits(&cancel), Shelf::open(args.save.clone(), args.seed)?);
    let field = |drawn| args.contenders(question, drawn);
    let outsider = |problems: &[Problem]| match program.as_ref().zip(judge) {
        Some((command, format)) => run_program(command, problems, format, &limits),
        None => Ok(Vec::new()),
    };
    let mut campaign = Campaign::new(args.seed, question, &field);
    (campaign.judge, campaign.outsider) = (judge, &outsider);
    let chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let (mut printer, job) = (Printer::new(chosen_file.is_some()), Job::start(0, String::new));

    let (mut verdicts, mut open) = (Vec::new(), Vec::new());
    let ended = campaign.run(count, &limits, |row| {
        job.update(|| format!("{} of {count} cases done", row.case));
        verdicts.push(row.verdict);
        if args.json {
            return table::print(&mut printer, &[row], true);
        }
        open.extend((row.verdict != Verdict::Agree).then_some(row));
        Ok(())
    });
    let Some(seen) = (if matches!(ended, Err(Error::Stopped)) { None } else { ended? }) else {
        if !open.is_empty() {
            table::print(&mut printer, &open, false)?;
        }
        if !args.json {
            printer.print(&table::tally(&verdicts, "agree", "disagree"))?;
        }
        return Ok(table::exit(&verdicts, count));
    };

    job.update(|| format!("shrinking case {}", seen.culprit.case));
    let shrunk = (!seen.is_overrun()).then(|| campaign.shrink(&seen, &limits));
    let fate = match &shrunk {
        None => "it is saved unshrunk",
        _ if cancel.is_cancelled() => "shrinking was interrupted, and it is saved",
        Some(Some(_)) => "it is shrunk and saved",
        Some(None) => "that did not happen again, so it is saved unshrunk",
    };
    let alone = (vec![seen.culprit.clone()], seen.culprit);
    let (rows, culprit) = shrunk.flatten().map_or(alone, |least| (least.rows, least.culprit));
    let problems = rows.iter().map(|row| row.problem.clone()).collect_vec();
    let text = judge.map(|format| input::write_as(&problems, format));
    let text = text.unwrap_or_else(|| Ok(input::write(&problems)?.1))?;
    let (number, mut entries) = (culprit.case, culprit.entries.iter());
    let fault = entries.find_map(|it| Some(format!(" ({}: {})", it.label, it.answer.fault()?)));
    let seen = format!("disagrees{}", fault.unwrap_or_default());
    let flags = flags(args, &campaign, &culprit)?;
    let stem = format!("disagreement-{}-{number}", args.seed);
    let path = args.output.clone().unwrap_or_else(|| free_name(&stem));
    chosen_file.map_or_else(|| OutputFile::open(&path), Ok)?.write(&text)?;
    let shown = path.display().to_string();
    note(format_args!("case {number} {seen}; {fate} as {shown}"));
    let words = shell_words::join(chain([&shown], &flags));
    note(format_args!("to see it again: polycover check {words}"));
    if args.save.is_some() || args.output.is_none() {
        let folder = shelf.keep_cases(number, &text, &Finding::Disagreement { seen, flags })?;
        note(format_args!("or: {}", replay_command(&folder, &args.outsiders())));
    }
    let mut printer = Printer::new(true);
    table::print(&mut printer, &rows, args.json)?;
    if !args.json {
        printer.print(&format!("\nThe input:\n{text}"))?;
    }
    Ok(Exit::Failed)
}

/// The flags that run a file as `row` was run.
fn flags(args: &Args, campaign: &Campaign, row: &Row) -> Result<Vec<String>> {
    let question = args.question(campaign.judge);
    let mut flags = vec!["--engine".into(), args.engines(question)?.iter().join(",")];
    flags.extend(args.outsiders());
    flags.extend((question == Question::Thorough).then(|| "--thorough".into()));
    flags.extend(campaign.judge.iter().flat_map(|judge| ["--format".into(), judge.to_string()]));
    flags.extend(args.counts().then(|| if args.unique { "--unique" } else { "--count" }.into()));
    let time = args.resources.time_limit.unwrap_or(RANDOM_TIME);
    flags.extend(["--time-limit".into(), time.as_secs_f64().to_string()]);
    // A judge's file names no goal, and counting would take it for a tiling.
    if args.counts() && matches!(row.problem, Problem::Board(_)) {
        flags.extend(["--goal".into(), row.problem.goal().to_string()]);
    }
    let settings = args.encoding.settings(campaign.settings(row.case))?;
    flags.extend(if settings == Settings::default() { Vec::new() } else { settings.flags() });
    Ok(flags)
}

/// `STEM.txt`, or else `STEM-2.txt` and so on. A link that leads nowhere takes its name too.
fn free_name(stem: &str) -> PathBuf {
    let names = chain([format!("{stem}.txt")], (2_u64..).map(|copy| format!("{stem}-{copy}.txt")));
    names.map(PathBuf::from).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
