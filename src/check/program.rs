//! Answers from someone's own judge solution: a program, or a file that it wrote.

use std::ffi::OsString;

use super::{Answer, Entry};
use crate::child;
use crate::error::{Error, Result};
use crate::input::{self, Format};
use crate::limits::Limits;
use crate::puzzle::Problem;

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
/// A format that holds one case a file gets a run for each. A crash, or a run past the time
/// limit, is a wrong answer.
pub fn run_program(
    command: &[String],
    problems: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Vec<Entry>> {
    let holds_many = matches!(format, Format::Boardcover2 | Format::Boardcover);
    let words: Vec<OsString> = command.iter().map(OsString::from).collect();
    let mut entries = Vec::new();
    for batch in problems.chunks(if holds_many { problems.len().max(1) } else { 1 }) {
        let text = input::write_as(batch, format)?;
        let (output, fault) = match child::run(&words, Some(text.as_bytes()), &limits.start()) {
            Ok(ended) => {
                let fault = (!ended.status.success()).then(|| ended.complaint());
                (String::from_utf8_lossy(&ended.output).into_owned(), fault)
            }
            Err(Error::Stopped) if !limits.without_time().start().stopped() => {
                (String::new(), Some("it ran past the time limit".into()))
            }
            Err(error) => return Err(error),
        };
        let mut answers = claims("program", &output, batch.len());
        if let Some(fault) = fault {
            let first_missing =
                answers.iter().position(|entry| matches!(entry.answer, Answer::Wrong(_)));
            answers[first_missing.unwrap_or(batch.len() - 1)].answer = Answer::Wrong(fault);
        }
        entries.extend(answers);
    }
    Ok(entries)
}
