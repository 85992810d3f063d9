//! `--html`, in a real browser.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{FATAL_LEVEL, SAMPLE_WALK, dir_printing};
use crate::support::{SAMPLE_LEVEL, TestDir};

const MAX_BYTES: usize = 5_000_000;
const CURRENT_LINE: &str = "#log [aria-current]";

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_game_is_stepped_scrubbed_and_played_in_light_and_dark() {
    needs!("chromium");
    let dir = dir_printing(format!("{SAMPLE_WALK}..\n..\n"));
    dir.run("judge bluff mine.sh --case board.in --html page.html").exits(1);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#summary", "row 2, column 1 is an obstacle");
    page.shows("#caption", "The map has 1 wrong square").shows("#counter", "9 / 9");
    assert!(page.pixels("bad") > 0);

    page.press(&["Home"]).shows("#caption", "Row 1, column 1, facing north");
    let fog_at_first = page.pixels("fog");
    assert_eq!((page.pixels("obstacle"), page.pixels("bad")), (0, 0));
    page.press(&["ArrowRight"]).shows("#caption", "facing north: the edge");
    page.click("#forward").click("#forward").shows("#caption", "Row 1, column 2, facing east");
    page.shows(CURRENT_LINE, "F → 1");
    page.press(&["End", "ArrowLeft"]).shows("#caption", "column 2, facing west: an obstacle");
    assert!(fog_at_first > 0 && page.pixels("fog") == 0 && page.pixels("obstacle") > 0);
    page.click("#log p:has(+ [aria-current])").shows("#counter", "7 / 9");
    page.click("#scrubber");
    assert!(["4 / 9", "5 / 9"].contains(&&*page.text("#counter")));

    page.press(&["Home", "+", "+", " "]).awaits("counter.innerText === '9 / 9'");
    let background = "getComputedStyle(document.body).backgroundColor";
    let light = page.eval(background);
    let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
    page.call("Emulation.setEmulatedMedia", dark);
    assert_ne!(page.eval(background), light);
    assert!(page.press(&["Home"]).pixels("fog") > 0);
}

#[test]
fn a_game_of_80_000_commands_keeps_only_the_lines_in_sight() {
    needs!("chromium");
    let open = format!("{}\n", ".".repeat(100)).repeat(100);
    let there_and_back = format!("{}R\nR\n", "F\n".repeat(98)).repeat(800);
    let dir = dir_printing(there_and_back + &open);
    dir.write("board.in", format!("100\n100\n1\n1\nE\n{open}"));
    dir.run("judge bluff mine.sh --case board.in --time-limit 30 --html page.html").exits(0);
    assert!(dir.read("page.html").len() < 200_000);

    let mut page = Browser::open(&dir, "page.html");
    page.shows("#counter", "0 / 80,001").press(&["End"]).shows("#caption", "matches the board");
    page.press(&["ArrowLeft"; 4]).shows("#caption", "Row 1, column 2, facing west");
    page.shows(CURRENT_LINE, "79997").shows("#legend", "up to 800 times");
    assert!(page.eval("log.querySelectorAll('p').length").as_u64().unwrap() < 100);
    assert!(page.pixels("hot") > 0 && page.press(&["h"]).pixels("hot") == 0);
    page.press(&["Home", " "]).awaits("scrubber.valueAsNumber > 1000");
}

#[test]
fn failures_come_first_and_keys_move_between_cases_and_programs() {
    needs!("chromium");
    let dir = dir_printing("safe\n");
    dir.write("levels/a.in", SAMPLE_LEVEL).write("levels/b.in", FATAL_LEVEL);
    dir.write_executable("right.sh", "#!/bin/sh\nexec callbluff solve froggie\n");
    dir.run("judge froggie right.sh mine.sh --case levels --html page.html").exits(1);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#programs tr", "mine.sh").shows("#programs tr", "1/2").shows("#cases tr", "WA\tb");
    page.shows("#caption", "Squish: a car that enters lane 1 from the left");
    assert!(page.pixels("bad") > 0 && page.pixels("frog") > 0);
    page.shows("#texts", "Expected\nsquish").shows("#texts", "Output\nsafe");

    page.press(&["j"]).shows("h2", "AC\na").shows("#caption", "Below the road, column 2");
    page.press(&["ArrowRight"]).shows("#caption", "Lane 3, column 2");
    page.press(&["End"]).shows("#caption", "Safe");
    assert_eq!(page.pixels("bad"), 0);
    page.press(&["n"]).shows("#programs [aria-current]", "right.sh");
    page.click("#cases tr").press(&["ArrowDown"]).shows("h2", "AC\nb");
    page.click(".strip [data-verdict=WA]").shows("h2", "WA\nb");
}

#[test]
fn markup_and_controls_from_a_program_stay_text() {
    needs!("chromium");
    let markup = "</script><!--<script><img src=x onerror=console.log(1)>";
    let dir = dir_printing([b"F\n", markup.as_bytes(), b"\x1b\xff\n"].concat());
    let name = "<img src=x>.sh";
    let script =
        format!("#!/bin/sh\necho '{markup}' >&2\nexec '{}'\n", dir.path("mine.sh").display());
    dir.write_executable(name, &script).write("<img>.in", dir.read("board.in"));
    dir.run(&format!("judge bluff '{name}' --case '<img>.in' --html page.html")).exits(1);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#programs", name).shows("h2", "<img>").shows("#texts", markup);
    page.shows(CURRENT_LINE, &format!("{markup}\\x1b\\xff"));
    assert_eq!(page.eval("[document.images.length, document.scripts.length]"), json!([0, 2]));
}

#[test]
fn a_problem_without_pictures_shows_its_transcript() {
    needs!("chromium");
    let dir = TestDir::new();
    dir.write("guess.in", "7\n").write("guess.interaction", ">5\n<higher\n>7\n<right\n");
    dir.run("replay guess.in --html page.html").exits(0);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#texts", "program  5\njudge    higher").press(&["ArrowRight", " "]);
    assert_eq!(page.eval("player.hidden"), true);
}

#[test]
fn a_batch_problem_without_pictures_shows_input_answer_and_output() {
    needs!("chromium");
    let dir = dir_printing("4\n");
    dir.write("sum.in", "1 2\n").write("sum.ans", "3\n");
    dir.run("judge custom mine.sh --case sum.in --html page.html").exits(1);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#texts", "Input\n1 2").shows("#texts", "Expected\n3").shows("#texts", "Output\n4");
}

#[test]
fn a_default_run_can_replay_every_game_in_under_5_mb() {
    let dir = TestDir::new();
    dir.run("judge bluff --time-limit 30 --html page.html -- callbluff solve bluff depth-first")
        .exits(0);
    let page = dir.read("page.html");
    assert!(page.len() < MAX_BYTES);
    let data = data_of(&page);
    let cases = data["programs"][0]["cases"].as_array().unwrap();
    assert!(cases.iter().any(|case| case["name"] == "maze-100x100"));
    for case in cases {
        let scene = &data["blobs"][case["parts"][0].as_u64().unwrap() as usize];
        assert_eq!(scene["data"]["ending"], "the map matches the board", "{case}");
    }
}

#[test]
fn endless_games_leave_the_page_under_5_mb_and_it_says_what_is_missing() {
    needs!("chromium");
    let dir = dir_printing("");
    dir.write("again.in", dir.read("board.in"));
    // Games that differ, since equal ones are stored once.
    for turns in 1..=7 {
        let script = format!("#!/bin/sh\nyes L | head -n {turns}\nyes R | head -n 710000\n");
        dir.write_executable(&format!("spins/{turns}"), &script);
    }
    let cases = "--case board.in --case again.in -j 1";
    dir.shell(&format!("callbluff judge bluff spins/* {cases} --time-limit 30 --html page.html"))
        .exits(1);
    assert!(dir.read("page.html").len() < MAX_BYTES);
    let mut page = Browser::open(&dir, "page.html");
    page.shows("#summary", "only its start is shown").shows("#counter", "699,");
    page.press(&["j"]).shows("#summary", "not kept, to save memory");
    page.press(&["n"; 6]).shows("#summary", "no room for this case");
}

#[test]
fn a_shrunk_failure_is_on_the_page_once() {
    let dir = dir_printing("squish\n");
    dir.write("level.in", SAMPLE_LEVEL);
    dir.run("judge froggie mine.sh --case level.in --shrink --html judge.html").exits(1);
    let cases = data_of(&dir.read("judge.html"))["programs"][0]["cases"].take();
    assert_eq!([&cases[0]["name"], &cases[1]["name"]], ["level, shrunk", "level"]);
    assert_eq!(cases[0]["notes"][0], "shrunk from 3 lanes and 4 moves");

    dir.run("fuzz froggie mine.sh --seed 1 --html fuzz.html").exits(1);
    let cases = data_of(&dir.read("fuzz.html"))["programs"][0]["cases"].take();
    assert_eq!(cases.as_array().unwrap().len(), 1);
    assert!(cases[0]["notes"].to_string().contains("saved as callbluff-failures/froggie/"));
}
