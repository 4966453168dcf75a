//! What an engine hands over with a bound, so that the checker can replay it.

use std::sync::Arc;

use super::Proof;
use crate::bound::Weights;
use crate::checker::proofs::sweep::{Ahead, Window};
use crate::checker::proofs::tree::Step;

#[derive(Debug)]
pub(crate) enum Evidence {
    /// A complete sweep ruled out every value above the bound.
    Sweep {
        weights: Arc<Weights>,
        ahead: Vec<Ahead>,
        /// If it ran on a reordered cover: that cover's items and options, by their usual numbers.
        numbering: Option<[Vec<u32>; 2]>,
    },
    /// The windows waste so much that no more is left.
    Windows { weights: Arc<Weights>, windows: Vec<Window> },
    /// Its steps are kept only where a proof is wanted.
    Tree(Option<Vec<Step>>),
    /// Modulo `modulus`, every option weighs 0 and the items' fixed uses do not.
    Residues { modulus: u32, weights: Vec<u32> },
}

impl Evidence {
    pub(super) fn proof(&self) -> Proof {
        match self {
            Self::Sweep { .. } => Proof::Frontier,
            Self::Windows { .. } => Proof::Windows,
            Self::Tree(_) => Proof::Branch,
            Self::Residues { .. } => Proof::Residues,
        }
    }
}
