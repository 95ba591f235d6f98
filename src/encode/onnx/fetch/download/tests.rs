use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

use super::*;
use crate::encode::onnx::fetch::hub;
use crate::encode::onnx::pins::PinnedModel;

const FILE: Pin = Pin {
    name: "letters",
    size: 3,
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

/// A status, perhaps with header lines after it, the stated length, and the body.
type Reply = (&'static str, usize, &'static str);

/// A client that knows no proxy, whatever the environment says.
fn client(address: &str) -> Downloader {
    Downloader { proxies: Proxies::of(&[]), ..Downloader::new("NO_MIRROR", address) }
}

/// Answers one request, and returns its head.
fn answer(mut stream: TcpStream, (status, length, body): Reply) -> String {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let close = "Connection: close";
    write!(stream, "HTTP/1.1 {status}\r\n{close}\r\nContent-Length: {length}\r\n\r\n{body}")
        .unwrap();
    head.join("\n")
}

/// Answers one request with each reply, and returns the requests' heads.
fn serve(replies: &[Reply]) -> (Downloader, JoinHandle<Vec<String>>) {
    let (listener, replies) = (TcpListener::bind("127.0.0.1:0").unwrap(), replies.to_vec());
    let client = client(&format!("http://{}", listener.local_addr().unwrap()));
    let answer = move |reply| answer(listener.accept().unwrap().0, reply);
    (client, thread::spawn(move || replies.into_iter().map(answer).collect()))
}

fn redirect_to(server: &Downloader) -> Reply {
    (format!("302 Found\r\nLocation: {}/moved", server.base).leak(), 0, "")
}

fn text(client: &Downloader) -> Result<String> {
    client.text(&format!("{}/page", client.base), &Reporter::default())
}

/// What the file holds afterwards, and the requests.
fn download(part: &str, replies: &'static [Reply]) -> (Result<String>, Vec<String>) {
    let (folder, (mut client, server)) = (tempfile::tempdir().unwrap(), serve(replies));
    let target = folder.path().join(FILE.name);
    fs::write(&target, part).unwrap();
    client.token = Some("secret".to_owned());
    let outcome =
        client.download(&format!("{}/letters", client.base), &FILE, &target, &Reporter::default());
    (outcome.map(|()| fs::read_to_string(target).unwrap()), server.join().unwrap())
}

const WHOLE: Reply = ("200 OK", 3, "abc");

#[test]
fn a_cut_download_goes_on_where_it_stopped() {
    let (contents, requests) = download("", &[("200 OK", 3, "a"), ("206 Part", 2, "bc")]);
    assert_eq!(contents.unwrap(), "abc");
    assert!(!requests[0].contains("range") && requests[1].contains("range: bytes=1-"));
}

#[test]
fn it_starts_again_if_the_server_ignores_the_range_or_the_part_was_bad() {
    assert_eq!(download("a", &[WHOLE]).0.unwrap(), "abc");
    assert_eq!(download("x", &[("206 Part", 2, "bc"), WHOLE]).0.unwrap(), "abc");
}

#[test]
fn a_busy_server_is_asked_again() {
    let replies = &[
        ("429 Many\r\nRateLimit: \"resolvers\";r=0;t=0", 0, ""),
        ("503 Busy\r\nRetry-After: 0", 0, ""),
        WHOLE,
    ];
    assert_eq!(download("", replies).0.unwrap(), "abc");
}

#[test]
fn the_token_does_not_follow_a_redirect() {
    let (contents, requests) = download("", &[("302 Found\r\nLocation: /store", 0, ""), WHOLE]);
    assert_eq!(contents.unwrap(), "abc");
    assert!(requests[0].contains("Bearer secret") && !requests[1].contains("secret"));
}

#[test]
fn the_pinned_commit_is_fetched_unless_the_mirror_lacks_it() {
    for (replies, revision) in [(&[WHOLE, WHOLE], "c0ffee"), (&[("404 No", 0, ""), WHOLE], "main")]
    {
        let (folder, (client, server)) = (tempfile::tempdir().unwrap(), serve(replies));
        let model = PinnedModel { name: "b", repository: "a/b", commit: "c0ffee", files: &[FILE] };
        hub::download(&client, &model, folder.path(), &Reporter::default()).unwrap();
        let wanted = format!("GET /a/b/resolve/{revision}/letters ");
        assert!(server.join().unwrap()[1].starts_with(&wanted));
    }
}

#[test]
fn other_contents_a_missing_file_and_a_long_wait_are_errors() {
    for (replies, cause) in [
        (&[("200 OK", 3, "xyz")], "SHA-256"),
        (&[("404 No", 0, "")], "404"),
        (&[("429 Many\r\nRetry-After: 86400", 0, "")], "429"),
    ] {
        let error = download("", replies).0.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Download);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_mirrors_credentials_are_decoded_and_go_to_it_alone() {
    for (user, sent) in [("me%40work:p%2Fw@rd", "me@work:p/w@rd"), ("token", "token:")] {
        let (store, other) = serve(&[WHOLE]);
        let moved = ("302 Found\r\nLocation: ../files", 0, "");
        let (plain, mirror) = serve(&[moved, redirect_to(&store), WHOLE]);
        let client = client(&plain.base.replace("//", &format!("//{user}@")));
        assert_eq!(text(&client).unwrap(), "abc");
        // An index may link to its own files by whole addresses, which name no user.
        let link = format!("{}/a.whl", plain.base);
        assert_eq!(client.text(&link, &Reporter::default()).unwrap(), "abc");

        let header = format!("authorization: Basic {}", BASE64_STANDARD.encode(sent));
        let requests = mirror.join().unwrap();
        assert!(
            requests.iter().all(|head| head.lines().any(|line| line == header)),
            "{requests:?}"
        );
        assert!(requests[1].starts_with("GET /files "));
        assert!(!other.join().unwrap()[0].contains("authorization"));
    }
}

#[test]
fn credentials_follow_a_move_to_https_but_not_from_it() {
    let is_same = |base, target| is_same_server(&parse(base).unwrap(), &parse(target).unwrap());
    assert!(is_same("http://mirror.example", "https://Mirror.example:443/a"));
    assert!(!is_same("https://mirror.example", "http://mirror.example/a"));
    assert!(!is_same("https://mirror.example", "https://files.mirror.example/a"));
}

#[test]
fn a_mirrors_password_is_not_shown() {
    let (plain, server) = serve(&[("401 No", 0, "")]);
    let host = plain.base.trim_start_matches("http://");
    // Only the first is an address that can be asked.
    for start in
        ["http://me:secret", "me:secret", "ftp://me:secret", "http://127.0.0.1:secret/secret"]
    {
        let error = text(&client(&format!("{start}@{host}"))).unwrap_err().to_string();
        assert!(error.contains(host) && !error.contains("secret"), "{error}");
    }
    assert_eq!(server.join().unwrap().len(), 1);
}

#[test]
fn a_socks_proxy_carries_all_but_what_is_exempt() {
    let (store, direct) = serve(&[WHOLE]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, redirect) = (listener.local_addr().unwrap(), redirect_to(&store));
    // It answers in the place of the server that it is asked for.
    let proxy = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let connect = [&b"\x05\x01\0\x03\x09localhost"[..], &address.port().to_be_bytes()].concat();
        for (expected, reply) in [
            (&b"\x05\x02\x02\0"[..], &b"\x05\x02"[..]),
            (b"\x01\x02me\x03p@w", b"\x01\0"),
            (&connect, b"\x05\0\0\x01\0\0\0\0\0\0"),
        ] {
            let mut found = vec![0; expected.len()];
            stream.read_exact(&mut found).unwrap();
            assert_eq!(found, expected);
            stream.write_all(reply).unwrap();
        }
        answer(stream, redirect)
    });
    let mut client = client(&format!("http://localhost:{}", address.port()));
    let socks = format!("socks5h://me:p%40w@{address}");
    client.proxies = Proxies::of(&[("ALL_PROXY", &socks), ("NO_PROXY", "a.example, 127.0.0.0/8")]);
    assert_eq!(text(&client).unwrap(), "abc");
    assert!(proxy.join().unwrap().starts_with("GET /page "));
    assert!(direct.join().unwrap()[0].starts_with("GET /moved "));
}
