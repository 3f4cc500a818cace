use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use relsieve_testkit::pigeonhole;
use serde_json::json;

use crate::{Client, list, network};

#[test]
fn only_the_embedded_files_are_served() {
    let client = Client::patient();
    let get = |path| client.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", client.0));
    assert!(get("/").1.contains("<title>relsieve explore</title>"));
    assert_eq!(get("/main.js?v=1").0, 200);
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/main.js", "/types.d.ts", "/api"] {
        assert_eq!(get(path).0, 404, "{path}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let client = Client::patient();
    let (own, port) = (&client.0, client.0.split_once(':').unwrap().1);
    for (headers, code) in [
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        (format!("Host: localhost:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: {own}\r\nHost: other.example"), 403),
        ("Host: 127.0.0.1".to_owned(), 403),
        ("Accept: */*".to_owned(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {own}\r\nOrigin: http://{own}.example"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(client.post(&headers, r#"{"action":"start"}"#).0, code, "{headers}");
    }
}

#[test]
fn requests_are_limited_in_size() {
    let client = Client::patient();
    let host = format!("Host: {}", client.0);
    assert_eq!(client.post(&host, &" ".repeat(3 << 20)).0, 413);
    let promise =
        format!("POST /api HTTP/1.1\r\n{host}\r\nContent-Length: {}\r\n\r\n", 1_u64 << 40);
    assert_eq!(client.send(&promise).0, 413);
    assert_eq!(client.post(&format!("{host}\r\nCookie: {}", "x".repeat(1 << 18)), "{}").0, 431);
    assert_eq!(client.send("hello\r\n\r\n").0, 400);
}

#[test]
fn bad_input_gets_its_cause() {
    let client = Client::patient();
    for (scene, cause) in [
        (json!({ "view": "sudoku", "model": "alldiff", "text": "123" }), "line 1"),
        (json!({ "view": "sudoku", "model": "magic", "text": ".".repeat(81) }), "magic"),
        (json!({ "view": "mines", "text": "2x2x1\n1H\nH9\n" }), "line 3"),
        (json!({ "view": "mines", "text": "500x500x9", "seed": 1 }), "at most"),
        (
            json!({ "view": "mines", "text": "9x9x10", "seed": 1, "moves": [{ "kind": "open", "cell": 81 }] }),
            "(0,9)",
        ),
        (json!({ "view": "mines", "text": "3x2x1\nF..\n.1.\n" }), "A dot is"),
        (json!({ "view": "network", "text": "<instance" }), "line 1"),
        (network(&pigeonhole(19)), "too large"),
    ] {
        let answer = client.ask(json!({ "action": "show", "scene": scene }));
        assert!(answer["error"].as_str().is_some_and(|e| e.contains(cause)), "{cause}: {answer}");
    }
}

#[test]
fn levels_come_weakest_first() {
    let client = Client::patient();
    let sorted = |names| client.ask(json!({ "action": "levels", "names": names }));
    let levels = sorted("rstar:3,sac,R(*,2)C,gac,rstar:2");
    let names: Vec<_> = list(&levels).iter().map(|level| &level["name"]).collect();
    assert_eq!(names, ["gac", "sac", "rstar:2", "rstar:3"]);
    assert!(
        list(&levels).iter().all(|level| level["summary"].as_str().is_some_and(|s| s.len() > 20))
    );
    assert!(sorted("auto")["error"].is_string());
    let error = sorted("strong")["error"].to_string();
    assert!(error.contains("rstar:M") && !error.contains("auto"), "{error}");
}

#[test]
fn a_text_of_several_puzzles_says_so() {
    let client = Client::patient();
    let text = "1..4.41.2......3\n2..4.42.1......3\n";
    let picture = client.picture(&json!({ "view": "sudoku", "text": text, "index": 1 }));
    assert_eq!(
        (&picture["count"], &picture["cells"][0]["candidates"][0]["digit"]),
        (&json!(2), &json!(2))
    );
}

#[test]
fn a_short_table_is_drawn_however_many_tuples_it_leaves_out() {
    let text = r#"<instance format="XCSP3" type="CSP"><variables><array id="x" size="[3]">0..26</array>
        </variables><constraints><intension id="c">eq(add(x[0],x[1],x[2]),25)</intension></constraints>
        </instance>"#;
    let table =
        &Client::patient().picture(&json!({ "view": "network", "text": text }))["tables"][0];
    assert_eq!(list(&table["rows"]).len(), 27 * 26 / 2);
    assert!(table["formula"].as_str().unwrap().contains("x[0] + x[1]"));
}

#[test]
fn a_slow_level_runs_out_of_time_or_is_cancelled() {
    let blank = json!({ "view": "sudoku", "model": "alldiff", "text": ".".repeat(81) });
    let endless = "singleton:singleton:singleton:sac";
    let hurried = Client::new(Duration::from_millis(20));
    for action in ["peek", "step", "run"] {
        assert_eq!(hurried.engine(action, &blank, endless)["status"], "unknown", "{action}");
    }

    // There are fewer workers than this, so hanging up must stop them.
    let client = Client::patient();
    let body = json!({ "action": "peek", "scene": blank, "level": endless }).to_string();
    for _ in 0..20 {
        let mut stream = TcpStream::connect(&client.0).unwrap();
        let head =
            format!("POST /api HTTP/1.1\r\nHost: {}\r\nContent-Length: {}", client.0, body.len());
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        assert_eq!(client.engine("peek", &blank, "gac")["status"], "consistent");
    }
}
