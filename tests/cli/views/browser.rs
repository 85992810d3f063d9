//! Headless Chromium, driven through its debugging pipe with real key and mouse events.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::TestDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage \
    --user-data-dir=profile --remote-debugging-pipe";

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    pub fn open(dir: &TestDir, page: &str) -> Self {
        let as_root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
        // It reads commands from descriptor 3 and answers on 4.
        let script =
            format!("exec chromium {FLAGS} {as_root} 3<&0 4>&1 </dev/null >/dev/null 2>&1");
        let mut shell = dir.tool("sh");
        shell.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = shell.spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, answers, session: None, calls: 0 };

        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.resize(1366, 768).visit(&format!("file://{}", dir.path(page).display()));
        browser
    }

    /// Loads `url` afresh. It may be relative to the page that is open.
    pub fn visit(&mut self, url: &str) -> &mut Self {
        let url = self.eval(&format!("window.isOld = true, new URL({url:?}, location).href"));
        self.call("Page.navigate", json!({"url": "about:blank"}));
        self.awaits("!window.isOld");
        self.call("Page.navigate", json!({"url": url}));
        self.awaits("document.readyState === 'complete' && location.protocol === 'file:'")
    }

    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self
    }

    /// Fails on anything that the page has written to its console, an error included.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        self.child.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut answer: Value = serde_json::from_slice(&bytes).unwrap();
            let noise = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"];
            assert!(!noise.iter().any(|&event| answer["method"] == event), "{answer:#}");
            if answer["id"] == self.calls {
                if answer["error"]["message"] == "Inspected target navigated or closed" {
                    return self.call(method, params);
                }
                assert!(answer["error"].is_null(), "{answer:#}");
                return answer["result"].take();
            }
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{answer:#}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn awaits(&mut self, condition: &str) -> &mut Self {
        let started = Instant::now();
        while self.eval(condition) != true {
            assert!(started.elapsed() < Duration::from_secs(120), "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
        self
    }

    /// What a reader sees in the first match.
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.eval(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, wanted: &str) -> &mut Self {
        let text = self.text(selector);
        assert!(text.contains(wanted), "no {wanted:?} in {selector}: {text:?}");
        self
    }

    /// How many matches can be seen without scrolling, and with nothing over their middle.
    pub fn count_in_view(&mut self, selector: &str) -> u64 {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].filter(it => {{
                const {{x, y, width, height}} = it.getBoundingClientRect();
                return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }}).length"
        );
        self.eval(&script).as_u64().unwrap()
    }

    /// Whether some of `text` is on the screen, at its last occurrence in the first match.
    pub fn has_in_view(&mut self, selector: &str, text: &str) -> bool {
        let script = format!(
            "(it => {{
                const range = new Range(), start = it.textContent.lastIndexOf({text:?});
                range.setStart(it.firstChild, start), range.setEnd(it.firstChild, start + 1);
                const {{x, y}} = range.getBoundingClientRect();
                return it.contains(document.elementFromPoint(x + 2, y + 6));
            }})(document.querySelector({selector:?}))"
        );
        self.eval(&script) == true
    }

    pub fn types(&mut self, text: &str) -> &mut Self {
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    pub fn press(&mut self, keys: &[&str]) -> &mut Self {
        for key in keys {
            for kind in ["keyDown", "keyUp"] {
                self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
            }
        }
        self
    }

    /// Clicks the middle of the first match.
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let bounds = self.eval(&format!(
            "(it => (it.scrollIntoView({{block: 'center'}}), it.getBoundingClientRect().toJSON()))\
             (document.querySelector({selector:?}))"
        ));
        let middle = |start: &str, length: &str| {
            bounds[start].as_f64().unwrap() + bounds[length].as_f64().unwrap() / 2.0
        };
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
        self
    }

    /// How many of the canvas's pixels have this colour of the theme.
    pub fn pixels(&mut self, colour: &str) -> u64 {
        let script = format!(
            "(() => {{
                const canvas = document.querySelector('canvas');
                const hex = getComputedStyle(canvas).getPropertyValue('--{colour}').trim();
                const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
                pen.drawImage(canvas, 0, 0);
                const view = new DataView(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
                const wanted = parseInt(hex.slice(1) + 'ff', 16);
                let count = 0;
                for (let at = 0; at < view.byteLength; at += 4) count += view.getUint32(at) === wanted;
                return count;
            }})()"
        );
        self.eval(&script).as_u64().unwrap()
    }
}

impl Drop for Browser {
    /// It ends, with all its helpers, when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
