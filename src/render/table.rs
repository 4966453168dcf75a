//! Rows of text under a header, for a terminal, a spreadsheet, Markdown or LaTeX.

use unicode_width::UnicodeWidthStr;

use super::escape;

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// For words.
    Left,
    /// For numbers.
    Right,
}

/// A header and rows of text. Each format escapes whatever it would take for more than text.
///
/// ```
/// use polycover::render::{Align, Table};
///
/// let mut table = Table::new([("engine", Align::Left), ("value", Align::Right)]);
/// table.push(["sat", "12"]);
/// assert_eq!(table.terminal(), "engine  value\nsat        12\n");
/// assert_eq!(table.csv(), "engine,value\nsat,12\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    aligns: Vec<Align>,
    /// The header comes first.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these columns and no row.
    pub fn new(columns: impl IntoIterator<Item = (impl Into<String>, Align)>) -> Self {
        let (header, aligns) =
            columns.into_iter().map(|(name, align)| (name.into(), align)).unzip();
        Self { aligns, rows: vec![header] }
    }

    /// Adds a row. A short one is filled with empty cells; a long one adds unnamed columns.
    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<String>>) {
        let row: Vec<String> = row.into_iter().map(Into::into).collect();
        self.aligns.resize(self.aligns.len().max(row.len()), Align::Left);
        self.rows.push(row);
    }

    /// Aligned columns, two spaces apart.
    pub fn terminal(&self) -> String {
        let rows = self.padded(escape::visible, 0);
        rows.iter().map(|row| format!("{}\n", row.join("  ").trim_end())).collect()
    }

    /// Comma-separated values. A cell that a spreadsheet would run as a formula gets a `'` first.
    pub fn csv(&self) -> String {
        // Spreadsheets in many countries split at semicolons. As the comment mark they get quoted.
        let mut out = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
        for row in self.escaped(escape::spreadsheet) {
            out.write_record(row).expect("the rows are equally long");
        }
        String::from_utf8_lossy(&out.into_inner().expect("memory takes any bytes")).into_owned()
    }

    /// A table in GitHub's Markdown.
    pub fn markdown(&self) -> String {
        let mut rows = self.padded(escape::markdown, 3);
        let rules = rows[0].iter().zip(&self.aligns).map(|(name, align)| {
            "-".repeat(name.width().max(3) - 1) + if *align == Align::Right { ":" } else { "-" }
        });
        rows.insert(1, rules.collect());
        rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }

    /// LaTeX that needs no package. A table too wide or too long for a page becomes several.
    pub fn latex(&self) -> String {
        super::latex::table(&self.aligns, &self.escaped(escape::visible))
    }

    fn escaped(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let cell =
            |row: &[String], at| row.get(at).map_or_else(String::new, |it: &String| escape(it));
        self.rows
            .iter()
            .map(|row| (0..self.aligns.len()).map(|at| cell(row, at)).collect())
            .collect()
    }

    fn padded(&self, escape: fn(&str) -> String, least_width: usize) -> Vec<Vec<String>> {
        let mut rows = self.escaped(escape);
        for (column, align) in self.aligns.iter().enumerate() {
            let width = rows.iter().map(|row| row[column].width()).fold(least_width, usize::max);
            for cell in rows.iter_mut().map(|row| &mut row[column]) {
                let at = if *align == Align::Right { 0 } else { cell.len() };
                cell.insert_str(at, &" ".repeat(width - cell.width()));
            }
        }
        rows
    }
}
