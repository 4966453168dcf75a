//! A cover as linear constraints over 0/1 variables. The first variables are its options.

use crate::cover::{Cover, Item};
use crate::sat::encode::{Label, Over};
use crate::support::{Random, Result, Watch};

/// Pairs of a coefficient and a variable. Never empty: most readers refuse an empty sum.
pub(crate) type Terms = Vec<(i64, u32)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    AtMost,
    Exactly,
    AtLeast,
}

impl Relation {
    pub(super) fn symbol(self) -> &'static str {
        ["<=", "=", ">="][self as usize]
    }

    /// For each limit that it sets, whether that is an upper one.
    pub(crate) fn sides(self) -> &'static [bool] {
        [&[true][..], &[false, true], &[false]][self as usize]
    }

    pub(super) fn holds<T: Ord>(self, sum: &T, bound: &T) -> bool {
        self.sides().iter().all(|&is_upper| if is_upper { sum <= bound } else { sum >= bound })
    }
}

pub(crate) struct Row {
    pub(crate) terms: Terms,
    pub(crate) relation: Relation,
    pub(crate) bound: i64,
    pub(crate) label: Label,
}

#[derive(Default)]
pub(crate) struct Linear {
    pub(crate) variables: usize,
    /// To be maximised.
    pub(crate) objective: Option<Terms>,
    pub(crate) rows: Vec<Row>,
    /// A variable that is held at 0, to stand in for an empty sum.
    pub(crate) zero: Option<u32>,
    /// Those of the cover.
    pub(super) cells: usize,
    pub(super) best_rate: (i64, i64),
}

impl Linear {
    pub(super) fn new(cover: &Cover, floor: i64, optimises: bool, watch: &Watch) -> Result<Self> {
        let _claim = watch.claim(6 * cover.bytes() + 80 * cover.tints.len(), "the constraints")?;
        let (variables, cells, best_rate) = (cover.option_count(), cover.cells, cover.best_rate());
        let mut linear = Self { variables, cells, best_rate, ..Self::default() };
        let rows = cover.items.iter().zip(cover.users().iter());
        for (index, (&Item { min, max }, users)) in rows.enumerate() {
            watch.check_at(index)?;
            let sum = || users.iter().map(|&option| (1, option)).collect();
            if min == max {
                linear.add(sum(), Relation::Exactly, min.into(), Label::Exactly(index));
            } else if !users.is_empty() {
                linear.add(sum(), Relation::AtMost, max.into(), Label::AtMost(index));
            }
            if min > 0 && min != max {
                linear.add(sum(), Relation::AtLeast, min.into(), Label::AtLeast(index));
            }
        }
        for clause in &cover.clauses {
            let sign = |&(option, wanted): &(u32, bool)| (if wanted { 1 } else { -1 }, option);
            let mut terms: Terms = clause.iter().map(sign).collect();
            terms.sort_unstable_by_key(|&(sign, option)| (option, sign));
            terms.dedup();
            // Readers refuse a variable that stands twice, and such a clause always holds.
            if terms.windows(2).all(|pair| pair[0].1 != pair[1].1) {
                let bound = 1 + terms.iter().map(|&(sign, _)| sign.min(0)).sum::<i64>();
                linear.add(terms, Relation::AtLeast, bound, Label::Added);
            }
        }
        for palette in cover.palettes() {
            let mut colours = Vec::new();
            for tints in palette.chunk_by(|a, b| a.colour == b.colour) {
                let colour = linear.fresh();
                let label = Label::Colour(tints[0], colour);
                for tint in tints {
                    linear.add(vec![(1, tint.option), (-1, colour)], Relation::AtMost, 0, label);
                }
                colours.push((1, colour));
            }
            linear.add(colours, Relation::AtMost, 1, Label::OneColour(palette[0]));
        }
        let values = cover.values.iter().map(|&value| i64::from(value)).zip(0..);
        let worth: Terms = values.filter(|&(value, _)| value > 0).collect();
        if floor > 0 {
            let hopeless = worth.iter().map(|(value, _)| value).sum::<i64>() + 1;
            let (bound, label) = (floor.min(hopeless), Label::Value(Over::Placements));
            linear.add(worth.clone(), Relation::AtLeast, bound, label);
        }
        if linear.rows.is_empty() {
            linear.or_zero(Vec::new());
        }
        linear.objective = optimises.then(|| linear.or_zero(worth));
        Ok(linear)
    }

    /// Permutes the rows, and the `numbers` that the variables then get.
    pub(super) fn shuffle(&mut self, numbers: &mut [u32], mut random: Random) {
        random.shuffle(numbers);
        random.shuffle(&mut self.rows);
        for terms in self.rows.iter_mut().map(|row| &mut row.terms).chain(&mut self.objective) {
            terms.iter_mut().for_each(|(_, variable)| *variable = numbers[*variable as usize]);
            // ILP solvers number the variables as they meet them.
            terms.sort_unstable_by_key(|&(_, variable)| variable);
        }
        self.zero = self.zero.map(|zero| numbers[zero as usize]);
    }

    /// The index of the first row that `model` breaks.
    pub(crate) fn broken_by(&self, model: &[bool]) -> Option<usize> {
        self.rows.iter().position(|row| {
            let terms = row.terms.iter().filter(|&&(_, variable)| model[variable as usize]);
            !row.relation.holds(&terms.map(|(factor, _)| factor).sum(), &row.bound)
        })
    }

    fn fresh(&mut self) -> u32 {
        self.variables += 1;
        self.variables as u32 - 1
    }

    fn or_zero(&mut self, terms: Terms) -> Terms {
        if terms.is_empty() && self.zero.is_none() {
            self.zero = Some(self.fresh());
            self.add(Vec::new(), Relation::AtMost, 0, Label::Zero);
        }
        self.zero.filter(|_| terms.is_empty()).map_or(terms, |zero| vec![(1, zero)])
    }

    fn add(&mut self, terms: Terms, relation: Relation, bound: i64, label: Label) {
        let terms = self.or_zero(terms);
        self.rows.push(Row { terms, relation, bound, label });
    }
}
