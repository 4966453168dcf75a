//! What must hold when any bytes take the place of a stored file: no panic, and no false claim
//! accepted. Each check says whether the bytes were accepted. The fuzz targets use these too.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use polycover::compare::Report;
use polycover::{
    Error, Goal, Limits, Problem, Proof, Status, certificate, export, input, verify_answer,
};
use serde_json::Value;

/// The stored exports. Each asks for two L trominoes on a 3x3 board, which is the most that fit.
pub const EXPORTS: [&str; 7] = [
    "export-1/dimacs",
    "export-1/icnf",
    "export-1/wcnf",
    "export-1/wcnf-old",
    "export-1/opb",
    "export-2/dimacs",
    "export-2/lp",
];

/// The stored certificates of every version, with the best value of each, if it has a solution.
pub fn certificates() -> Vec<(String, Option<u64>)> {
    let names_in = |folder: &str| {
        let entries = fs::read_dir(stored_path(folder)).unwrap();
        BTreeSet::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()))
    };
    let mut all = Vec::new();
    for version in names_in("").iter().filter(|name| name.starts_with("certificate-")) {
        for name in names_in(version).iter().filter_map(|name| name.strip_suffix(".txt")) {
            let manifest = stored(&format!("{version}/{name}/case-1/manifest.json"));
            let manifest: Value = serde_json::from_slice(&manifest).unwrap();
            assert!(manifest["status"] == "optimal" || manifest["status"] == "infeasible");
            all.push((format!("{version}/{name}"), manifest["value"].as_u64()));
        }
    }
    all
}

/// A file of `tests/stored`.
pub fn stored(name: &str) -> Vec<u8> {
    fs::read(stored_path(name)).unwrap()
}

fn stored_path(name: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders
        .find_map(|at| Some(at.join("tests/stored")).filter(|at| at.exists()))
        .unwrap()
        .join(name)
}

fn verify(name: &str, replaced: &[(&str, &[u8])]) -> polycover::Result<certificate::Audit> {
    let folder = tempfile::tempdir().unwrap();
    let case = folder.path().join("case-1");
    fs::create_dir(&case).unwrap();
    for entry in fs::read_dir(stored_path(&format!("{name}/case-1"))).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), case.join(entry.file_name())).unwrap();
    }
    replaced.iter().for_each(|(file, bytes)| fs::write(case.join(file), bytes).unwrap());
    certificate::verify(&problem(name), 1, folder.path(), &Limits::default())
}

fn problem(certificate: &str) -> Problem {
    input::read(&stored(&format!("{certificate}.txt")), None).unwrap().cases.remove(0)
}

/// The bytes as a proof of the stored bound, and of a lower one, which nothing can prove.
pub fn drat(bytes: &[u8]) -> bool {
    let file = |name: &str| stored(&format!("certificate-1/refutation/case-1/{name}"));
    let mut claim: Value = serde_json::from_slice(&file("manifest.json")).unwrap();
    claim["regions"][0] =
        serde_json::json!({"region": 1, "bound": 7, "refutation": {"target": 8, "budgets": []}});
    // Without budgets, the formula is the clauses over placements alone.
    let formula = String::from_utf8(file("region-1.cnf")).unwrap();
    let variables = formula.matches("c variable").count() as u64;
    let is_placement = |word: &str| word.parse().is_ok_and(|n: i64| n.unsigned_abs() <= variables);
    let rules = Vec::from_iter(formula.lines().filter(|line| line.split(' ').all(is_placement)));
    let formula = format!("p cnf {variables} {}\n{}\n", rules.len(), rules.join("\n"));
    let claim = claim.to_string();
    let files = [
        ("region-1.drat", bytes),
        ("region-1.cnf", formula.as_bytes()),
        ("manifest.json", claim.as_bytes()),
    ];
    let fault = verify("certificate-1/refutation", &files).unwrap_err().to_string();
    assert!(fault.contains("of the refutation:") || fault.contains("refutation ends"), "{fault}");
    verify("certificate-1/refutation", &files[..1]).is_ok()
}

/// The bytes as the manifest of one of the [`certificates`].
pub fn manifest((name, best): &(String, Option<u64>), bytes: &[u8]) -> bool {
    let best = *best;
    match verify(name, &[("manifest.json", bytes)]) {
        Ok(audit) => {
            let is_fewest = problem(name).goal() == Goal::Fewest;
            let (low, high) = match is_fewest {
                true => (audit.lower_bound, audit.value),
                false => (audit.value, audit.upper_bound),
            };
            assert!(low <= best && high.is_none_or(|at| Some(at) >= best));
            assert!(audit.status != Status::Infeasible || best.is_none());
            assert!(audit.status != Status::Optimal || audit.value == best);
            true
        }
        Err(Error::Rejected(_)) => false,
        Err(other) => panic!("{other:?}"),
    }
}

fn decode(formula: &[u8], output: &[u8]) -> Option<export::Decoded> {
    let formula = String::from_utf8_lossy(formula);
    let reply = export::Reply::read(&formula, output).ok()?;
    reply.decode(&Limits::default().threads(1), Some(Duration::from_millis(50))).ok()
}

/// The bytes as one of [`EXPORTS`]. They may state another problem, whose rules then hold.
pub fn header(format: &str, bytes: &[u8]) -> bool {
    let Some(decoded) = decode(bytes, &stored(&format!("{format}.out"))) else {
        return false;
    };
    if let Some(packing) = decoded.solution.packing {
        assert_eq!(verify_answer(&decoded.problem, packing.placements().into()).unwrap(), packing);
    }
    true
}

/// The bytes as a solver's output for one of [`EXPORTS`]. A false bound must be marked as its word.
pub fn output(format: &str, bytes: &[u8]) -> bool {
    let Some(decoded) = decode(&stored(format), bytes) else { return false };
    let solution = decoded.solution;
    assert!(solution.value() <= Some(2));
    assert!(solution.upper_bound >= Some(2) || solution.proof == Proof::Solver);
    true
}

/// The bytes as a results file, with every view of it.
pub fn results(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs.jsonl");
    fs::write(&path, bytes).unwrap();
    let Ok(report) = Report::read([path]) else { return false };
    let _ = (report.summary(), report.runs(), report.notes());
    for chart in [Ok(report.cactus()), report.scatter(None)].into_iter().flatten() {
        assert!(chart.trim_end().ends_with("</svg>"));
    }
    true
}

/// The bytes as a file of problems, which must survive being written and read again.
pub fn problems(bytes: &[u8], format: Option<input::Format>) -> bool {
    let cases = match input::read(bytes, format) {
        Ok(input) => input.cases,
        Err(Error::Input(_) | Error::TooLarge(_)) => return false,
        Err(other) => panic!("{other:?}"),
    };
    let (format, text) = input::write(&cases).expect("what was read can be written");
    let again = input::read(text.as_bytes(), None).expect("what was written can be read");
    assert!(again.format == format && again.cases == cases && again.warnings.is_empty());
    true
}
