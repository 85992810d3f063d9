//! `listen`, with requests that the tests make to the listener that they started.

use std::io::{BufRead, BufReader, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::support::{TestDir, skip};

const JSON: &str = "Content-Type: application/json\r\n";

pub struct Listening {
    child: Child,
    _stderr: BufReader<ChildStderr>,
    address: IpAddr,
    port: u16,
}

impl Listening {
    pub fn start(dir: &TestDir, flags: &str) -> Self {
        let mut command = dir.command(&format!("listen --port 0 {flags}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut line).unwrap();
        let port = line.split([':', ';']).nth(1).unwrap().parse().unwrap();
        Self { child, _stderr: stderr, address: Ipv4Addr::LOCALHOST.into(), port }
    }

    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect((self.address, self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn status_of(&self, request: &str) -> u16 {
        let mut line = String::new();
        BufReader::new(self.send(request)).read_line(&mut line).unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post_with(&self, headers: &str, body: &str) -> u16 {
        let length = body.len();
        self.status_of(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    #[track_caller]
    pub fn post(&self, task: &Value) {
        let headers =
            format!("{JSON}Host: localhost:{}\r\nOrigin: moz-extension://1f\r\n", self.port);
        assert_eq!(self.post_with(&headers, &task.to_string()), 200);
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn task(name: &str, input: &str, output: &str) -> Value {
    json!({
        "name": name, "group": "Judge - Round 1", "url": "https://judge.example/1", "interactive": false,
        "memoryLimit": 256, "timeLimit": 2000, "tests": [{"input": input, "output": output}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}}, "batch": {"id": "7", "size": 1},
    })
}

fn files(dir: &TestDir) -> String {
    dir.shell("find . -type f | LC_ALL=C sort").stdout
}

#[test]
fn a_contest_becomes_folders_that_judge_can_use() {
    let dir = TestDir::new();
    let mut listening = Listening::start(&dir, "--once --out round");
    let (mut first, mut second) = (task("A. Twice", "3\n", "6\n"), task("B. Файлы", "4\n", "4\n"));
    first["timeLimit"] = json!(200);
    second["input"] = json!({"type": "file", "fileName": "b.in"});
    second["output"] = json!({"type": "file", "fileName": "b.out"});
    for mut task in [first, second] {
        task["batch"]["size"] = json!(2);
        listening.post(&task);
    }
    assert!(listening.child.wait().unwrap().success());
    dir.write("round/a-twice/a.sh", "while :; do :; done")
        .write("round/b-файлы/b.sh", "cp b.in b.out");
    dir.shell("cd round/a-twice && callbluff judge a.sh --json").rules("TLE", "0.2 s");
    dir.shell("cd round/b-файлы && callbluff judge b.sh").exits(0);
}

#[test]
fn localhost_may_be_ipv6() {
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_err() {
        return skip("there is no IPv6");
    }
    let dir = TestDir::new();
    let mut listening = Listening::start(&dir, "");
    listening.address = Ipv6Addr::LOCALHOST.into();
    listening.post(&task("A", "1\n", "2\n"));
    assert_eq!(dir.read("a/sample-1.ans"), "2\n");
}

#[test]
fn only_loopback_is_bound_and_a_taken_port_is_named() {
    let dir = TestDir::new();
    let listening = Listening::start(&dir, "");
    let (port, loopback) =
        (format!(":{:04X}", listening.port), ["0100007F", "00000000000000000000000001000000"]);
    let sockets = dir.shell("cat /proc/net/tcp /proc/net/tcp6").stdout;
    let bound: Vec<_> = sockets
        .lines()
        .filter_map(|line| line.split_whitespace().nth(1)?.strip_suffix(&port))
        .collect();
    assert!(
        !bound.is_empty() && bound.iter().all(|address| loopback.contains(address)),
        "{bound:?}"
    );
    dir.run(&format!("listen --port {}", listening.port))
        .exits(2)
        .complains("choose another with --port");
}

#[test]
fn refused_requests_write_nothing_and_the_next_is_served() {
    let dir = TestDir::new();
    let listening = Listening::start(&dir, "");
    let body = task("A", "1\n", "2\n").to_string();
    for (header, status) in [
        ("Origin: https://page.example\r\n", 403),
        ("Origin: http://localhost:8000\r\n", 403),
        ("Origin: null\r\n", 403),
        ("Host: localhost.page.example\r\n", 403),
        ("Content-Type: text/plain\r\n", 415),
    ] {
        assert_eq!(listening.post_with(&format!("{header}{JSON}"), &body), status, "{header}");
    }
    assert_eq!(listening.status_of("GET / HTTP/1.1\r\n\r\n"), 405);
    let many = json!({"tests": vec![json!({"input": ""}); 1001]}).to_string();
    for body in ["", "{", "{}", "{\"tests\": 3}", &"[".repeat(100_000), &many] {
        assert_eq!(listening.post_with(JSON, body), 400);
    }
    let declared =
        |length: u64| format!("POST / HTTP/1.1\r\n{JSON}Content-Length: {length}\r\n\r\n");
    for length in [(16 << 20) + 1, 1 << 50, u64::MAX] {
        assert_eq!(listening.status_of(&declared(length)), 413);
    }
    let chunk = " ".repeat((16 << 20) + 1);
    let chunked = format!(
        "POST / HTTP/1.1\r\n{JSON}Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{chunk}\r\n",
        chunk.len()
    );
    assert_eq!(listening.status_of(&chunked), 413);
    assert_eq!(files(&dir), "");
    let _stalled = listening.send(&declared(5000));
    assert_eq!(listening.post_with(JSON, &body), 200);
}

#[test]
fn names_stay_inside_the_folder() {
    let dir = TestDir::new();
    dir.shell("mkdir -p out elsewhere && ln -s ../elsewhere out/link").exits(0);
    let listening = Listening::start(&dir, "--out out");
    for name in ["../../up", "/abs", "..", "link", &"é".repeat(500)] {
        let mut task = task(name, "1\n", "2\n");
        task["tests"] = json!([]);
        task["output"] = json!({"type": "file", "fileName": "../x"});
        listening.post(&task);
    }
    let expected = ["abs", "link-2", "problem", "up", &"é".repeat(50)];
    assert_eq!(files(&dir), expected.map(|name| format!("./out/{name}/callbluff.toml\n")).concat());
    assert!(!dir.read("out/up/callbluff.toml").contains("output_file"));
}

#[test]
fn nothing_is_overwritten() {
    let dir = TestDir::new();
    let listening = Listening::start(&dir, "");
    listening.post(&task("A", "1\n", "2\n"));
    let edited = dir.read("a/callbluff.toml") + "tolerance = 0.1\n";
    dir.write("a/callbluff.toml", &edited);
    listening.post(&task("A", "1\n", "2\n"));
    listening.post(&task("A", "5\n", "6\n"));
    assert_eq!((dir.read("a/callbluff.toml"), dir.read("a/sample-1.in")), (edited, "1\n".into()));
    assert_eq!(dir.read("a-2/sample-1.in"), "5\n");
    assert_eq!(files(&dir).lines().count(), 6);
}
