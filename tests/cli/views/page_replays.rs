//! The replays of `--html`, in a real browser.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{FATAL_LEVEL, SAMPLE_WALK, dir_printing};
use crate::support::{SAMPLE_BOARD, SAMPLE_LEVEL, TestDir};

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
    assert!(["step 4 / 9", "step 5 / 9"].contains(&&*page.text("#counter")));

    page.press(&["Home", "+", "+", " "]).awaits("counter.innerText === 'step 9 / 9'");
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
fn a_program_case_and_step_have_a_link_that_survives_reload_and_back() {
    needs!("chromium");
    let dir = dir_printing(format!("{SAMPLE_WALK}..\nX.\n"));
    dir.write("boards/a b&c.in", SAMPLE_BOARD).write("boards/open.in", "2 2 1 1 N\n..\n..\n");
    dir.write_executable("right.sh", "#!/bin/sh\nexec callbluff solve bluff\n");
    dir.run("judge bluff --memory-limit 256 right.sh mine.sh --case boards --html page.html")
        .exits(1);
    let mut page = Browser::open(&dir, "page.html");
    // The total includes the case that failed, and only the replay has steps.
    page.shows("#programs .queries", "10").shows(".programs thead", "F commands");
    page.shows("#summary", "5 F commands · lower bound 3");
    assert!(
        !(page.text(".programs") + &page.text(".cases") + &page.text("#summary"))
            .to_lowercase()
            .contains("step")
    );

    page.press(&["j", "ArrowRight", "ArrowRight", "ArrowRight"]);
    assert_eq!(page.eval("location.hash"), "#program=mine.sh&case=a+b%26c&step=3");
    page.press(&["n", "End"]).shows("#programs [aria-current]", "right.sh");
    page.eval("history.back()");
    page.awaits("counter.innerText === 'step 3 / 9'").shows("h2", "a b&c");
    page.eval("window.isOld = true, location.reload()");
    page.awaits("!window.isOld && document.readyState === 'complete'");
    page.shows("#programs [aria-current]", "mine.sh")
        .shows("h2", "a b&c")
        .shows("#counter", "3 / 9");
    page.visit("#program=gone&case=gone&step=x&sort=nothing").shows("h2", "WA\nopen");

    // No click takes the keys away from the page.
    page.click("#cases tr").press(&["ArrowDown"]).shows("h2", "a b&c");
    page.click("#programs .name")
        .press(&["ArrowDown"])
        .shows("#programs [aria-current]", "right.sh");
    page.press(&["ArrowUp", "Home"]).click("#overlay").click("#forward").press(&[
        "ArrowRight",
        "-",
        " ",
    ]);
    assert_eq!(page.eval("[play.ariaPressed, overlay.checked]"), json!(["true", false]));
}

#[test]
fn the_fatal_car_is_marked_and_small_screens_stay_readable() {
    needs!("chromium");
    let dir = dir_printing("safe\n");
    for (name, level) in [
        ("entering", "1 3 0 3 3 0 UU"),
        ("leaving", "1 3 1 3 3 2 UU"),
        ("landing", "1 3 0 3 1 1 UU"),
        ("parked", "1 3 0 3 0 0 UU"),
    ] {
        dir.write(&format!("levels/{name}.in"), level);
    }
    dir.write("levels/wide.in", format!("10 20\n{}0 UU\n", "0 1 12\n".repeat(10)));
    dir.run("judge froggie mine.sh --case levels --html levels.html").exits(1);
    let mut page = Browser::open(&dir, "levels.html");
    for _ in 0..4 {
        page.shows("#legend", "the car that hits her");
        assert!(page.pixels("fatal") > 400, "{}", page.text("h2"));
        page.press(&["j"]);
    }

    page.resize(420, 900).visit("#case=wide").shows("h2", "wide");
    let overlapping_labels = "(() => {
        const boxes = [], pen = canvas.getContext('2d');
        pen.fillText = (text, x, y) => {
            const width = pen.measureText(text).width;
            boxes.push({left: x - width / (pen.textAlign === 'right' ? 1 : 2), width, y});
        };
        document.querySelector('#last').click();
        const overlap = (a, b) => a !== b && Math.abs(a.y - b.y) < 11 && a.left < b.left + b.width && b.left < a.left + a.width;
        return [boxes.length > 10, boxes.filter(a => a.left < 0 || boxes.some(b => overlap(a, b))).length];
    })()";
    assert_eq!(page.eval(overlapping_labels), json!([true, 0]));
    assert_eq!(page.eval("document.documentElement.scrollWidth <= innerWidth"), true);

    dir.write("thin/tall.in", format!("100 2 1 1 N\n{}", "..\n".repeat(100)));
    dir.write("thin/wide.in", format!("2 100 1 1 N\n{0}\n{0}\n", ".".repeat(100)));
    dir.run("judge bluff --memory-limit 256 --case thin --html thin.html -- callbluff solve bluff")
        .exits(0);
    for name in ["tall", "wide"] {
        page.visit(&format!("thin.html#case={name}"));
        assert!(page.pixels("fog") > 199 * 12 * 12, "{name}");
    }
}

#[test]
fn a_default_run_can_replay_every_game_in_under_5_mb() {
    let dir = TestDir::new();
    dir.run("judge bluff --memory-limit 256 --time-limit 30 --html page.html -- callbluff solve bluff depth-first")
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
    page.press(&["n"]).shows("#summary", "only its start is shown").shows("#counter", "699,");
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
