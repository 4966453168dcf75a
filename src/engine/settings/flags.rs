//! Settings in the notation of the command line, which export headers store.

use std::fmt;

use super::Settings;
use crate::reduce::Shortcut;
use crate::sat::encode::Encoding;

/// The flags that give the same formula.
impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Encoding { at_most_one, counter, over, .. } = self.into();
        let (at_most_one, counter) = (at_most_one.name(), counter.name());
        write!(out, "--plain --amo {at_most_one} --counter {counter} --over {over}")?;
        if let Some(seed) = self.shuffle {
            write!(out, " --shuffle {seed}")?;
        }
        let on: Vec<&str> =
            Shortcut::ALL.iter().filter(|&&step| self.uses(step)).map(|step| step.name()).collect();
        if on.is_empty() { Ok(()) } else { write!(out, " --with {}", on.join(",")) }
    }
}
