//! Turns the settings that the library's messages name into the flags that choose them, and adds
//! tips to clap's.

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// The library writes a setting as `` `name = value` `` or `` `name` ``, by its field.
const FLAGS: [(&str, &str); 16] = [
    ("no symmetry and no `at_least", "no symmetry and no --at-most"),
    ("`size = ...", "--for"),
    ("`size = ", "--for "),
    ("`engine = ", "--engine "),
    ("`at_most_one = ", "--amo "),
    ("`counter = ", "--counter "),
    ("`over = ", "--over "),
    ("`goal = ", "--goal "),
    ("`with = ", "--with "),
    ("`at_least = ", "--at-least "),
    ("`at_least", "--at-least"),
    ("`via = ", "--via "),
    ("`shuffle = ", "--shuffle "),
    ("`explain = true", "--explain"),
    ("`ind = true", "--ind"),
    ("`distinct = UpToSymmetry", "--unique"),
];

pub fn in_flags(message: &str) -> String {
    let mut message = message.to_string();
    for (setting, flag) in FLAGS {
        while let Some((before, rest)) = message.split_once(setting)
            && let Some((value, after)) = rest.split_once('`')
        {
            message = format!("{before}{flag}{value}{after}");
        }
    }
    message
}

/// A flag whose value is optional takes the file for its value, or leaves its value for a file.
pub fn with_tip(mut refusal: clap::Error) -> clap::Error {
    let culprit = refusal.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let tip = match refusal.kind() {
        ErrorKind::InvalidValue if culprit.starts_with("--smallest") => {
            Some("put a file first, as in `polycover solve FILE --smallest`".into())
        }
        ErrorKind::UnknownArgument if !culprit.starts_with('-') => {
            let mut rest = std::env::args_os().skip_while(|word| word != "--unique");
            rest.nth(1).and_then(|word| super::wanted::lacks_equals(&word))
        }
        _ => None,
    };
    if let Some(tip) = tip {
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    refusal
}
