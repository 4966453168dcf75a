//! Turns the settings that the library's messages name into the flags that choose them, and adds
//! tips to clap's.

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// The settings that the library's messages name. Most have a flag of the same name.
const SETTINGS: &str = "engine counter over goal with without search fresh solver via shuffle explain ind \
     board set moves copies format at_least at_most";
const RENAMED: [(&str, &str); 4] =
    [("size", "for"), ("at_most_one", "amo"), ("distinct", "unique"), ("pieces", "piece")];
/// The keys of a puzzle file that a flag of the same name replaces.
const KEYS: [&str; 6] = ["goal", "moves", "copies", "grid", "wrap", "apart"];

/// A setting stands in backticks as `name = value`, with `...` for any value, or as a `long_name`
/// alone. It becomes its flag. One with its value in quotes is a line for a file, which stays.
pub fn in_flags(message: &str) -> String {
    let (mut told, mut rest) = (String::new(), message);
    while let Some((before, quoted)) = rest.split_once('`') {
        let flag = quoted.split_once('`').and_then(|(it, after)| Some((in_flag(it)?, after)));
        let (text, after) = flag.unwrap_or(("`".into(), quoted));
        told.extend([before, &text]);
        rest = after;
    }
    told + rest
}

fn in_flag(setting: &str) -> Option<String> {
    let (name, value) =
        setting.split_once(" = ").or(setting.contains('_').then_some((setting, "...")))?;
    if let Some(word) = value.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        return KEYS.contains(&name).then(|| format!("`{setting}` (--{name} {word})"));
    }
    let mut flags = SETTINGS.split(' ').map(|same| (same, same)).chain(RENAMED);
    let flag = flags.find(|entry| entry.0 == name)?.1.replace('_', "-");
    Some(match value {
        "..." | "true" | "UpToSymmetry" => format!("--{flag}"),
        _ => format!("--{flag} {value}"),
    })
}

/// A flag whose value is optional takes the file for its value, or leaves its value for a file.
pub fn with_tip(mut refusal: clap::Error) -> clap::Error {
    let culprit = refusal.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let tip = match refusal.kind() {
        ErrorKind::InvalidValue if culprit.starts_with("--smallest") => {
            Some("put a file first, as in `polycover solve FILE --smallest`".into())
        }
        ErrorKind::UnknownArgument if !culprit.starts_with('-') => {
            let mut rest = super::launch::words().skip_while(|word| word != "--unique");
            rest.nth(1).and_then(|word| super::wanted::lacks_equals(&word))
        }
        _ => None,
    };
    if let Some(tip) = tip {
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    refusal
}
