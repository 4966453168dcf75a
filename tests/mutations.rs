//! Stored files with seeded damage, through the readers of proofs, manifests, exports, solver
//! output, results and problems.

#[path = "mutations/checks.rs"]
mod checks;

use checks::{EXPORTS, stored};

/// The edges of each integer type, and what is no integer.
const NUMBERS: &str = "0 1 -1 2 7 100 65536 2147483647 -2147483648 4294967295 4294967296 \
    9223372036854775807 -9223372036854775808 18446744073709551615 1e308 0.5 null";

fn mutate(bytes: &mut Vec<u8>, random: &mut oorandom::Rand32) {
    let mut below = |bound: usize| random.rand_range(0..bound.max(1) as u32) as usize;
    let at = below(bytes.len());
    let end = bytes.len().min(at + 1 + below(12));
    let next = |from: usize, wanted: fn(&u8) -> bool| {
        bytes[from..].iter().position(wanted).map_or(bytes.len(), |steps| from + steps)
    };
    let digits = next(at, u8::is_ascii_digit);
    let line = next(at, |&byte| byte == b'\n');
    let (range, new) = match below(12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..end, Vec::new()),
        2 => (at..at, bytes[at..end].to_vec()),
        3 => (at..bytes.len().min(at + 1), vec![below(256) as u8]),
        4 => (line..next(bytes.len().min(line + 1), |&byte| byte == b'\n'), Vec::new()),
        5 => (digits..digits, b"-".to_vec()),
        _ => {
            let numbers = Vec::from_iter(NUMBERS.split(' '));
            let number = numbers[below(numbers.len())].into();
            (digits..next(digits, |byte| !byte.is_ascii_digit()), number)
        }
    };
    bytes.splice(range, new);
}

/// The original must pass, and some of its mutants must not.
fn try_mutants(original: &[u8], count: u64, accepts: impl Fn(&[u8]) -> bool) {
    assert!(accepts(original));
    let is_refused = |&seed: &u64| {
        let (mut random, mut bytes) = (oorandom::Rand32::new(seed), original.to_vec());
        (0..=seed % 3 / 2).for_each(|_| mutate(&mut bytes, &mut random));
        let verdict = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| accepts(&bytes)));
        !verdict.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&bytes)))
    };
    assert!((0..count).filter(is_refused).count() > 0);
}

fn as_binary(proof: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in std::str::from_utf8(proof).unwrap().lines() {
        bytes.push(if line.starts_with('d') { b'd' } else { b'a' });
        for number in line.split(' ').filter_map(|word| word.parse::<i32>().ok()) {
            match 2 * number.unsigned_abs() + u32::from(number < 0) {
                code @ ..128 => bytes.push(code as u8),
                code => bytes.extend([code as u8 | 128, u8::try_from(code >> 7).unwrap()]),
            }
        }
    }
    bytes
}

#[test]
fn proofs() {
    let proof = stored("certificate-1/refutation/case-1/region-1.drat");
    try_mutants(&proof, 100, checks::drat);
    try_mutants(&as_binary(&proof), 100, checks::drat);
}

#[test]
fn manifests() {
    let certificates = checks::certificates();
    assert!(certificates.iter().any(|(name, _)| name.starts_with("certificate-2")));
    for certificate @ (name, _) in &certificates {
        let original = stored(&format!("{name}/case-1/manifest.json"));
        // The long ones take long to check, too.
        let count = (300_000 / original.len() as u64).clamp(20, 300);
        try_mutants(&original, count, |bytes| checks::manifest(certificate, bytes));
    }
}

#[test]
fn export_headers() {
    for format in EXPORTS {
        let original = stored(format);
        try_mutants(&original, 300, |bytes| checks::header(format, bytes));
    }
}

#[test]
fn solver_output() {
    for format in EXPORTS {
        let original = stored(&format!("{format}.out"));
        try_mutants(&original, 200, |bytes| checks::output(format, bytes));
    }
}

#[test]
fn results() {
    try_mutants(&stored("run-1/runs.jsonl"), 1000, checks::results);
}

#[test]
fn burrtools_files() {
    let format = Some(polycover::input::Format::Burrtools);
    try_mutants(&stored("burrtools-2/tray.xml"), 1000, |bytes| checks::problems(bytes, format));
}

#[test]
fn matrices_and_named_sets() {
    for original in [
        &stored("dlx-1/named.dlx")[..],
        b"Vans\n3 3\nid,van,n,s,|,w,note\n1,red,1,1,0,\"a, b\"\n2,# 7,0,0,0,\n3,grey,0,1,1,old\n",
        b"van;n;s\nred;x;\nblue;x;x\n",
        b"n s w\nred: 1 0 1\nblue: 0 1 0\n",
        b"rows = [[1, 0, 1],\n [0, 1, 0]]\n",
        b"Vans\nitems: n 2|s | w\nred: n s w:1 | value 4\nblue = {s, 'w'};\n",
        b"3 2\n1 2 3\n1 2\n3\n",
    ] {
        try_mutants(original, 1000, |bytes| checks::problems(bytes, None));
    }
}
