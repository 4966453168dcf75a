//! Answers from someone's own judge solution: a program, or a file that it wrote.

use std::ffi::OsString;

use super::{Answer, Entry};
use crate::child;
use crate::error::{Error, Result};
use crate::input::{self, Format};
use crate::limits::Limits;
use crate::puzzle::Problem;

const LABEL: &str = "program";

/// The answers in `text`, a line each, for `cases` cases. Too few or too many are wrong answers.
pub fn claims(label: &str, text: &str, cases: usize) -> Vec<Entry> {
    let mut lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() == 1 && lines[0].split_whitespace().count() == cases {
        lines = lines[0].split_whitespace().collect();
    }
    let answer = |index: usize| match lines.get(index) {
        _ if index + 1 == cases && lines.len() > cases => {
            Answer::Wrong(format!("{} answers for {cases} cases", lines.len()))
        }
        Some(line) => {
            Answer::Claimed(line.chars().filter(|c| !c.is_control()).take(1000).collect())
        }
        None => Answer::Wrong("no answer".into()),
    };
    (0..cases)
        .map(|index| Entry { label: label.into(), answer: answer(index), time: None })
        .collect()
}

/// Runs `command` as a judge would: with all `problems` in `format` on its standard input.
///
/// A format that holds one case a file gets a run for each. A crash, or a case past the time
/// limit, is a wrong answer.
pub fn run_program(
    command: &[String],
    problems: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Vec<Entry>> {
    let words: Vec<OsString> = command.iter().map(OsString::from).collect();
    let holds_many = matches!(format, Format::Boardcover2 | Format::Boardcover);
    // The limit is per case, so a run of many that overruns it shows nothing yet.
    if holds_many
        && problems.len() > 1
        && let Some(entries) = run_once(&words, problems, format, limits)?
    {
        return Ok(entries);
    }
    let entry = |answer| Entry { label: LABEL.into(), answer, time: None };
    let mut entries = Vec::new();
    for alone in problems.chunks(1) {
        let Some(answers) = run_once(&words, alone, format, limits)? else {
            entries.push(entry(Answer::Wrong("it ran past the time limit".into())));
            break;
        };
        entries.extend(answers);
    }
    entries.resize(problems.len(), entry(Answer::Unable("not run after an overrun".into())));
    Ok(entries)
}

/// `None` if it ran past the time limit.
fn run_once(
    words: &[OsString],
    batch: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Option<Vec<Entry>>> {
    let text = input::write_as(batch, format)?;
    let ended = match child::run(words, Some(text.as_bytes()), &limits.start()) {
        Err(Error::Stopped) if !limits.without_time().start().stopped() => return Ok(None),
        other => other?,
    };
    let mut answers = claims(LABEL, &String::from_utf8_lossy(&ended.output), batch.len());
    if !ended.status.success() {
        let first_missing =
            answers.iter().position(|entry| matches!(entry.answer, Answer::Wrong(_)));
        answers[first_missing.unwrap_or(batch.len() - 1)].answer = Answer::Wrong(ended.complaint());
    }
    Ok(Some(answers))
}
