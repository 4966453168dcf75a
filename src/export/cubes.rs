//! The cubes of iCNF, which exclude each other and together miss nothing.

use std::collections::VecDeque;

use crate::cover::{Cover, branches};
use crate::sat::Lit;
use crate::support::{Result, Watch};

const MAX_CUBES: usize = 1 << 20;

/// Each split has a case for each option that branches, and one for none of them.
pub(super) fn split(cover: &Cover, wanted: usize, watch: &Watch) -> Result<Vec<Vec<Lit>>> {
    let (mut growing, mut finished) = (VecDeque::from([Vec::<Lit>::new()]), Vec::new());
    while growing.len() + finished.len() < wanted.min(MAX_CUBES)
        && let Some(cube) = growing.pop_front()
    {
        watch.check()?;
        let options = branches(cover, cube.iter().map(|lit| (lit.variable(), lit.is_positive())));
        let options = options.into_iter().map(Lit::positive);
        growing.extend(options.clone().map(|option| [&cube[..], &[option]].concat()));
        match options.len() {
            0 => finished.push(cube),
            _ => growing.push_back(cube.into_iter().chain(options.map(|lit| !lit)).collect()),
        }
    }
    finished.extend(growing);
    Ok(finished)
}
