//! Serves the page and its requests to this machine's browser, and to no other site.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::api::Api;
use crate::scene::{MAX_BYTES, Scene};

/// The same port each time, so that an address and the work kept under it outlive the process.
const USUAL_PORT: u16 = 7357;
/// Cookies of other local servers come along, so this is generous.
const MAX_HEAD: usize = 64 << 10;
/// More than the six connections that a browser opens. Other questions wait their turn.
const WORKERS: usize = 16;
/// As much as the main thread has, for deeply nested inputs.
const STACK_BYTES: usize = 8 << 20;
/// How long a request may take to arrive.
const PATIENCE: Duration = Duration::from_secs(30);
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
    "text/javascript": "main.js" "api.js" "board.js" "dom.js" "grid.js" "history.js" "inputs.js"
        "keeping.js" "levels.js" "mines.js" "network.js" "queue.js" "race.js" "reason.js"
        "search.js" "session.js" "sudoku.js" "tree.js";
};

/// Why a request gets no answer, with the words that the page shows.
struct Refusal(StatusCode, String);

fn bad_request(cause: impl std::fmt::Display) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, format!("{cause:#}"))
}

/// Stops the engine when the browser hangs up, which drops the answer in the making.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A server that is listening on 127.0.0.1.
pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    api: Api,
}

impl Server {
    /// Listens on `port`, where 0 is any free one. With none, it takes its usual port if that is
    /// free. The page opens on `opening`, and the engine gets `time_limit` for each question.
    pub fn bind(port: Option<u16>, opening: Option<Scene>, time_limit: Duration) -> Result<Self> {
        let listen = |port: u16| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .with_context(|| format!("cannot listen on port {port}"))
        };
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        let site = Site { port: listener.local_addr()?.port(), api: Api { opening, time_limit } };
        Ok(Self { listener, site: site.into() })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        self.site.url()
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> io::Result<()> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(WORKERS).thread_stack_size(STACK_BYTES);
        self.listener.set_nonblocking(true)?;
        runtime.build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                // An error here is one connection's, and there is no one to tell.
                if let Ok((stream, _)) = listener.accept().await {
                    tokio::spawn(self.site.clone().serve(stream));
                }
            }
        })
    }
}

impl Site {
    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    async fn serve(self: Arc<Self>, mut stream: TcpStream) -> io::Result<u64> {
        let service = service_fn(|request| self.clone().respond(request));
        let mut http = http1::Builder::new();
        http.keep_alive(false).max_buf_size(MAX_HEAD);
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        // A malformed request has had its answer by the time that this fails.
        drop(http.serve_connection(TokioIo::new(&mut stream), service).await);
        // Closing with input unread would reset the connection, and lose a refusal.
        stream.shutdown().await?;
        let mut unread = stream.take(32 * MAX_BYTES as u64);
        timeout(PATIENCE, tokio::io::copy(&mut unread, &mut tokio::io::sink())).await?
    }

    async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<String>, Infallible> {
        let (status, (kind, body)) = match self.route(request).await {
            Ok(found) => (StatusCode::OK, found),
            Err(Refusal(status, cause)) => (status, (JSON, json!({ "error": cause }).to_string())),
        };
        let policy = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";
        let response = Response::builder()
            .status(status)
            .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
            .header(header::CONTENT_SECURITY_POLICY, policy)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::CACHE_CONTROL, "no-store");
        Ok(response.body(body).expect("the headers are well formed"))
    }

    /// Whether a header names this server, after `scheme`.
    fn is_own(&self, value: &HeaderValue, scheme: &str) -> bool {
        value.to_str().ok().and_then(|text| text.strip_prefix(scheme)).is_some_and(|authority| {
            let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
            ["127.0.0.1", "localhost"].contains(&host) && port.parse() == Ok(self.port)
        })
    }

    async fn route(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<(&'static str, String), Refusal> {
        let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
        let origins = request.headers().get_all(header::ORIGIN);
        if !matches!(hosts[..], [host] if self.is_own(host, ""))
            || !origins.iter().all(|origin| self.is_own(origin, "http://"))
        {
            let cause = format!("this page is only at {}", self.url());
            return Err(Refusal(StatusCode::FORBIDDEN, cause));
        }
        let path = Some(request.uri().path()).filter(|&path| path != "/").unwrap_or("/index.html");
        match (request.method(), FILES.iter().find(|file| file.0 == path)) {
            (&Method::GET, Some(&(_, kind, text))) => Ok((kind, text.to_owned())),
            (&Method::POST, _) if path == "/api" => {
                Ok((JSON, self.ask(request.into_body()).await?))
            }
            _ => Err(Refusal(StatusCode::NOT_FOUND, "there is no such page".into())),
        }
    }

    async fn ask(self: Arc<Self>, body: Incoming) -> Result<String, Refusal> {
        let too_large = || {
            let cause = format!("the input is over the limit of {} MB", MAX_BYTES >> 20);
            Refusal(StatusCode::PAYLOAD_TOO_LARGE, cause)
        };
        if body.size_hint().lower() > MAX_BYTES as u64 {
            return Err(too_large());
        }
        let body =
            timeout(PATIENCE, Limited::new(body, MAX_BYTES).collect())
                .await
                .map_err(bad_request)?
                .map_err(|error| {
                    if error.is::<LengthLimitError>() { too_large() } else { bad_request(error) }
                })?
                .to_bytes();
        let guard = CancelOnDrop(Arc::default());
        let cancel = guard.0.clone();
        let answer = tokio::task::spawn_blocking(move || self.api.answer(&body, cancel)).await;
        let crashed =
            |error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("internal error: {error}"));
        Ok(answer.map_err(crashed)?.map_err(bad_request)?.to_string())
    }
}
