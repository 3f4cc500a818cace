//! As much HTTP as one page needs: one request a connection, of bounded size.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

/// Cookies of other local servers come along, so this is generous.
const MAX_HEAD: u64 = 64 << 10;

/// A status line, such as "404 Not Found".
pub(crate) type StatusLine = &'static str;

/// Why a request gets no answer, with the words that the page shows.
pub(crate) struct Refusal(pub StatusLine, pub String);

/// A request whose body is still unread.
pub(crate) struct Request<'s> {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    rest: BufReader<&'s TcpStream>,
}

pub(crate) fn bad_request(cause: impl ToString) -> Refusal {
    Refusal("400 Bad Request", cause.to_string())
}

impl<'s> Request<'s> {
    pub fn read(stream: &'s TcpStream) -> Result<Self, Refusal> {
        let (mut rest, mut head) = (BufReader::new(stream), Vec::new());
        let mut limited = rest.by_ref().take(MAX_HEAD);
        while limited.read_until(b'\n', &mut head).map_err(bad_request)? > "\r\n".len() {}

        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut parsed = httparse::Request::new(&mut headers);
        if parsed.parse(&head).map_err(bad_request)?.is_partial() {
            return Err(bad_request("the request's head is too long, or cut off"));
        }
        let target = parsed.path.unwrap_or_default();
        let own = |header: &httparse::Header| {
            (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        };
        Ok(Self {
            method: parsed.method.unwrap_or_default().to_owned(),
            path: target.split_once('?').map_or(target, |(path, _)| path).to_owned(),
            headers: parsed.headers.iter().map(own).collect(),
            rest,
        })
    }

    /// Every value of the header with this name, which is in lower case.
    pub fn header(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|header| header.0 == name).map(|header| &*header.1).collect()
    }

    pub fn body(mut self, limit: usize) -> Result<Vec<u8>, Refusal> {
        let [length] = self.header("content-length")[..] else {
            return Err(Refusal("411 Length Required", "the request must state its length".into()));
        };
        let length: usize = length.parse().map_err(bad_request)?;
        if length > limit {
            let cause = format!("the input is over the limit of {} MB", limit >> 20);
            return Err(Refusal("413 Content Too Large", cause));
        }
        let mut body = vec![0; length];
        self.rest.read_exact(&mut body).map_err(bad_request)?;
        Ok(body)
    }
}

pub(crate) fn respond(
    mut to: &TcpStream,
    status: StatusLine,
    kind: &str,
    body: &str,
) -> io::Result<()> {
    let response = format!(
        "HTTP/1.1 {status}\r\n\
         Content-Type: {kind}; charset=utf-8\r\n\
         Content-Length: {}\r\n\
         Content-Security-Policy: default-src 'self'; base-uri 'none'; frame-ancestors 'none'\r\n\
         X-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-store\r\n\
         Connection: close\r\n\r\n{body}",
        body.len()
    );
    to.write_all(response.as_bytes())
}
