//! The server, as the page uses it. `browser/` tests the page itself.

mod deductions;
mod moves;
mod reasons;
mod requests;
mod searches;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use relsieve_explore::Server;
use serde_json::{Value, json};

/// The host and port of a server of the test's own.
struct Client(String);

impl Client {
    fn new(time_limit: Duration) -> Self {
        let server = Server::bind(Some(0), None, time_limit).unwrap();
        let authority = server.url().replace("http://", "").replace('/', "");
        std::thread::spawn(move || server.run());
        Self(authority)
    }

    fn patient() -> Self {
        Self::new(Duration::from_secs(3600))
    }

    /// The status code and the body of the response.
    fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.0).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
    }

    fn post(&self, headers: &str, body: &str) -> (u16, String) {
        self.send(&format!(
            "POST /api HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    fn ask(&self, request: Value) -> Value {
        let (_, body) = self.post(&format!("Host: {}", self.0), &request.to_string());
        serde_json::from_str(&body).unwrap()
    }

    fn engine(&self, action: &str, scene: &Value, level: &str) -> Value {
        self.ask(json!({ "action": action, "scene": scene, "level": level }))
    }

    fn show(&self, scene: &Value) -> Value {
        self.ask(json!({ "action": "show", "scene": scene }))
    }

    fn picture(&self, scene: &Value) -> Value {
        self.show(scene)["picture"].take()
    }

    fn why(&self, scene: &Value, item: &Value, level: &str) -> Value {
        self.ask(json!({ "action": "why", "scene": scene, "items": [item], "names": [level] }))
    }

    fn example(&self, title: &str) -> Value {
        let start = self.ask(json!({ "action": "start" }));
        list(&start["examples"]).iter().find(|one| one["title"] == title).unwrap()["scene"].clone()
    }

    /// Follows `action` until it changes nothing, and gives the last scene and answer.
    fn exhaust(&self, action: &str, scene: &Value, level: &str) -> (Value, Value) {
        let mut scene = scene.clone();
        loop {
            let answer = self.engine(action, &scene, level);
            assert!(answer["error"].is_null(), "{answer}");
            match list(&answer["moves"]) {
                [] => return (scene, answer),
                moves => scene = then(&scene, moves),
            }
        }
    }
}

fn then(scene: &Value, moves: &[Value]) -> Value {
    let mut scene = scene.clone();
    scene["moves"] =
        [scene["moves"].as_array().map_or(&[][..], |made| made), moves].concat().into();
    scene
}

/// The sentence of a reason's first line.
fn headline(reason: &Value) -> &str {
    reason["lines"][0]["sentence"].as_str().unwrap_or_else(|| panic!("{reason} is no reason"))
}

/// x < y < z < x, on 1 to 3.
fn cycle() -> Value {
    let text = r#"<instance format="XCSP3" type="CSP"><variables>
        <var id="x">1..3</var><var id="y">1..3</var><var id="z">1..3</var></variables><constraints>
        <intension>lt(x,y)</intension><intension>lt(y,z)</intension><intension>lt(z,x)</intension>
        </constraints></instance>"#;
    json!({ "view": "network", "text": text })
}

fn network(model: &relsieve_model::Model) -> Value {
    let mut text = Vec::new();
    relsieve_xcsp::write(model, &mut text).unwrap();
    json!({ "view": "network", "text": String::from_utf8(text).unwrap() })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}
