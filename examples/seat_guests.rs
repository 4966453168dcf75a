//! An exact-cover problem built in code: each table seats two or three guests, who share a language.
//!
//! Run it with `cargo run --example seat_guests`.

use std::ops::ControlFlow;

use polycover::{Distinct, Limits, Matrix, Problem, Settings};

const TABLES: [&str; 2] = ["window", "door"];
const GUESTS: [(&str, &[&str]); 5] = [
    ("baker", &["French"]),
    ("pilot", &["French", "Korean"]),
    ("nurse", &["Korean"]),
    ("judge", &["French", "Korean"]),
    ("tailor", &["Korean", "Tamil"]),
];

fn main() -> polycover::Result<()> {
    let mut matrix = Matrix::new();
    for (guest, _) in GUESTS {
        matrix.add_primary(guest, 1..=1)?;
    }
    for table in TABLES {
        let talk = format!("{table}-talk");
        matrix.add_primary(table, 2..=3)?;
        matrix.add_secondary(&talk)?;
        for (guest, languages) in GUESTS {
            for &language in languages {
                matrix.add_option([(guest, None), (table, None), (&talk, Some(language))])?;
            }
        }
    }

    let problem = Problem::from(matrix.clone());
    let (settings, limits) = (Settings::default(), Limits::default());
    println!("{} seatings", polycover::count(&problem, Distinct::All, &settings, &limits)?);
    polycover::list(&problem, Distinct::All, &settings, &limits, |seating| {
        for seat in seating.placements() {
            println!("{}", matrix.option_words(seat.piece).join(" "));
        }
        ControlFlow::Break(())
    })?;
    Ok(())
}
