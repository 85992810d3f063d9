use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Instance;
use super::bluff::Board;
use super::froggie::Level;

const BOARD: &str = "2\n3\n1\n1\nN\n..X\nX..\n";
const LEVEL: &str = "2 3\n0 3 0\n1 3 1\n2 ULUU\n";

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, cases: 1000, failure_persistence: None, ..Default::default() }
}

fn assert_read_however_saved<I: Instance + PartialEq + Debug>(clean: &str) {
    let case = I::parse(clean.as_bytes()).unwrap();
    assert_eq!(case.to_string(), clean);
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n  ").replace(' ', " \u{a0}"),
        clean.replace('.', ". ").replace('U', "U "),
        clean.replace('\n', " "),
        clean.trim_end().to_lowercase(),
    ] {
        for text in [format!("\u{feff}{text}"), text] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            for file in
                [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                assert_eq!(I::parse(&file).as_ref(), Ok(&case), "{file:?}");
            }
        }
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    assert_read_however_saved::<Board>(BOARD);
    assert_read_however_saved::<Level>(LEVEL);
}

#[test]
fn lines_are_counted_as_the_editor_counts_them() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(Level::parse(format!("1 3{end}{end}x").as_bytes()).unwrap_err().line, 3);
    }
}

fn assert_read_or_refused<I: Instance + PartialEq + Debug>(file: &[u8]) {
    match I::parse(file) {
        Ok(case) => {
            let _ = (case.dispute(), case.answer());
            assert_eq!(I::parse(case.to_string().as_bytes()), Ok(case));
        }
        Err(fault) => assert!(!fault.message.contains(char::is_control), "{fault}"),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_bytes_panic_a_parser(file: Vec<u8>) {
        assert_read_or_refused::<Board>(&file);
        assert_read_or_refused::<Level>(&file);
    }

    #[test]
    fn no_damage_to_a_file_panics_its_parser(
        damage in prop::collection::vec((0..LEVEL.len(), "[0-9.XUDLRNé \n\0-]{0,2}"), 1..4),
    ) {
        let damaged = |clean: &str| {
            let mut file = clean.as_bytes().to_vec();
            for (at, patch) in &damage {
                let at = at % file.len();
                file.splice(at..=at, patch.bytes());
            }
            file
        };
        assert_read_or_refused::<Board>(&damaged(BOARD));
        assert_read_or_refused::<Level>(&damaged(LEVEL));
    }
}
