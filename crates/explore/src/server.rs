//! Serves the page and its requests to this machine's browser, and to no other site.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use crate::Scene;
use crate::api::Api;
use crate::http::{Refusal, Request, bad_request, respond};

pub(crate) const MAX_BODY: usize = 2 << 20;
/// More than the six connections that a browser opens. Others wait their turn.
const WORKERS: usize = 16;
const PATIENCE: Duration = Duration::from_secs(10);
const JSON: &str = "application/json";

macro_rules! embed {
    ($($kind:literal: $($name:literal)+;)+) => {
        &[$($((concat!("/", $name), $kind, include_str!(concat!("../page/", $name)))),+),+]
    };
}

/// The path, type and text of each file. A request is only ever compared with these.
const FILES: &[(&str, &str, &str)] = embed! {
    "text/html": "index.html";
    "text/css": "page.css" "boards.css";
    "image/svg+xml": "icon.svg";
    "text/javascript": "main.js" "api.js" "dom.js" "grid.js" "inputs.js" "panels.js" "session.js"
        "sudoku.js" "mines.js" "network.js";
};

/// A server that is listening on 127.0.0.1.
pub struct Server {
    listener: TcpListener,
    port: u16,
    api: Api,
}

impl Server {
    /// Listens on `port`, or on a free one if that is 0. The page opens on `opening`, and the
    /// engine gets `time_limit` for each question.
    pub fn bind(port: u16, opening: Option<Scene>, time_limit: Duration) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        let port = listener.local_addr()?.port();
        Ok(Self { listener, port, api: Api::new(opening, time_limit) })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends.
    pub fn run(&self) {
        thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| {
                    for stream in self.listener.incoming().flatten() {
                        // A thread of its own, so that a panic costs one request and no worker.
                        // An error means that the browser has gone, and there is no one to tell.
                        drop(thread::scope(|one| one.spawn(|| self.serve(&stream)).join()));
                    }
                });
            }
        });
    }

    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        match Request::read(stream).and_then(|request| self.route(request)) {
            Ok((kind, body)) => respond(stream, "200 OK", kind, &body),
            Err(Refusal(status, cause)) => {
                respond(stream, status, JSON, &json!({ "error": cause }).to_string())?;
                // Closing with input unread would reset the connection, and lose the answer.
                stream.shutdown(Shutdown::Write)?;
                io::copy(&mut stream.take(32 * MAX_BODY as u64), &mut io::sink()).map(drop)
            }
        }
    }

    fn is_own(&self, authority: &str) -> bool {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        ["127.0.0.1", "localhost"].contains(&host) && port.parse() == Ok(self.port)
    }

    fn route(&self, request: Request) -> Result<(&'static str, String), Refusal> {
        let is_own_origin =
            |origin: &&str| origin.strip_prefix("http://").is_some_and(|o| self.is_own(o));
        if !matches!(request.header("host")[..], [host] if self.is_own(host))
            || !request.header("origin").iter().all(is_own_origin)
        {
            return Err(Refusal("403 Forbidden", format!("this page is only at {}", self.url())));
        }
        let path = if request.path == "/" { "/index.html" } else { &request.path };
        match (request.method.as_str(), FILES.iter().find(|file| file.0 == path)) {
            ("GET", Some(&(_, kind, text))) => Ok((kind, text.to_owned())),
            ("POST", _) if path == "/api" => {
                let answer = self.api.answer(&request.body(MAX_BODY)?);
                Ok((JSON, answer.map_err(|error| bad_request(format!("{error:#}")))?.to_string()))
            }
            _ => Err(Refusal("404 Not Found", "there is no such page".into())),
        }
    }
}
