//! Checks that the tests of every built-in problem share.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::Instance;
use crate::generators::{Extent, Generated, Request, generate};

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, cases: 1000, failure_persistence: None, ..Default::default() }
}

pub fn cases<I: Generated>(
    family: Option<&str>,
    extent: Extent,
    count: u64,
    disputed: bool,
) -> Vec<I> {
    let case = |index| generate(&Request { seed: 1, index, family, extent, disputed }).unwrap().1;
    (0..count).map(case).collect()
}

/// `symbol` is one that may be followed by a blank in the middle of its line.
pub fn assert_read_however_saved<I: Instance + PartialEq + Debug>(clean: &str, symbol: char) {
    let case = I::parse(clean.as_bytes()).unwrap();
    assert_eq!(case.to_string(), clean);
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n  ").replace(' ', " \u{a0}"),
        clean.replace(symbol, &format!("{symbol} ")),
        clean.replace('\n', " "),
        clean.trim_end().to_lowercase(),
    ] {
        let marked = format!("\u{feff}{text}");
        for file in [&text, &marked] {
            assert_eq!(I::parse(file.as_bytes()).as_ref(), Ok(&case), "{file:?}");
        }
        for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16: Vec<u8> = marked.encode_utf16().flat_map(byte_order).collect();
            assert_eq!(I::parse(&utf16).as_ref(), Ok(&case), "{text:?}");
            assert!(I::parse(&utf16[2..]).unwrap_err().message.contains("byte-order mark"));
        }
    }
}

/// Random bytes, and `clean` with bytes replaced by ones that match `patch`.
pub fn assert_no_file_panics<I: Instance + PartialEq + Debug>(
    clean: &'static str,
    patch: &'static str,
) {
    let damaged = prop::collection::vec((0..clean.len(), patch), 1..4).prop_map(move |damage| {
        let mut file = clean.as_bytes().to_vec();
        for (at, patch) in damage {
            let at = at % file.len();
            file.splice(at..=at, patch.bytes());
        }
        file
    });
    let check = |(random, damaged): (Vec<u8>, Vec<u8>)| {
        for file in [random, damaged] {
            match I::parse(&file) {
                Ok(case) => {
                    let _ = (case.dispute(), case.answer());
                    assert_eq!(I::parse(case.to_string().as_bytes()), Ok(case));
                }
                Err(error) => assert!(!error.message.contains(char::is_control), "{error}"),
            }
        }
        Ok(())
    };
    TestRunner::new(seeded()).run(&(any::<Vec<u8>>(), damaged), check).unwrap();
}
