//! The server, as the page uses it. `browser/` tests the page itself.

mod deductions;
mod requests;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use relsieve_explore::Server;
use serde_json::{Value, json};

/// The host and port of a server of the test's own.
struct Client(String);

impl Client {
    fn new(time_limit: Duration) -> Self {
        let server = Server::bind(0, None, time_limit).unwrap();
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
        self.ask(json!({ "action": action, "job": "test", "scene": scene, "level": level }))
    }

    fn picture(&self, scene: &Value) -> Value {
        self.ask(json!({ "action": "show", "scene": scene }))["picture"].take()
    }
}

fn network(model: &relsieve_model::Model) -> Value {
    let mut text = Vec::new();
    relsieve_xcsp::write(model, &mut text).unwrap();
    json!({ "view": "network", "text": String::from_utf8(text).unwrap() })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}
