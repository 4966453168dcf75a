//! Turns the settings that the library's messages name into the flags that choose them.

/// The library writes a setting as `` `name = value` `` or `` `name` ``, by its field.
const FLAGS: [(&str, &str); 15] = [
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
