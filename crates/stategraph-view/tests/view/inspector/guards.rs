use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::json;

use super::Game;

fn game() -> Game {
    Game::new(r#"(states: { "idle": () })"#, "")
}

#[test]
fn only_the_token_at_our_host_from_our_page_gets_in() {
    let mut game = game();
    let (host, token) = (game.host.clone(), game.token.clone());
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let (page, ours) = (format!("/{token}/"), format!("Host: {host}"));
    let cases = [
        (200, page.clone(), ours.clone()),
        (200, page.clone(), format!("Host: localhost:{port}")),
        (200, format!("{page}main.js"), format!("{ours}\r\nOrigin: http://{host}")),
        (307, format!("/{token}"), ours.clone()),
        (404, format!("{page}..%2FCargo.toml"), ours.clone()),
        (403, "/".to_owned(), ours.clone()),
        (403, "/main.js".to_owned(), ours.clone()),
        (403, format!("/{}/", &token[..31]), ours.clone()),
        (403, format!("/{token}0/"), ours.clone()),
        (403, format!("/{}/", "0".repeat(32)), ours.clone()),
        (403, page.clone(), format!("Host: other.test:{port}")),
        (403, page.clone(), format!("Host: localhost.other.test:{port}")),
        (403, page.clone(), "Host: 127.0.0.1".to_owned()),
        (403, page.clone(), "Accept: */*".to_owned()),
        (403, page.clone(), format!("{ours}\r\nOrigin: http://other.test")),
        (403, page.clone(), format!("{ours}\r\nOrigin: http://{host}0")),
        (403, page.clone(), format!("{ours}\r\nOrigin: null")),
    ];
    for (status, path, headers) in cases {
        let response = game.exchange(&format!("GET {path} HTTP/1.1\r\n{headers}"), "");
        assert_eq!(response.status, status, "{path} {headers}");
        assert!(response.head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    }
}

#[test]
fn a_refused_or_broken_request_does_nothing() {
    let mut game = game();
    let (head, pause) = (game.api_head(), r#"{"page": 1, "ask": "pause"}"#);
    let statuses = [
        game.exchange(&format!("{head}\r\nOrigin: http://other.test"), pause),
        game.exchange(&head.replace(&game.token, "guess"), pause),
        game.exchange(&head.replace("application/json", "text/plain"), pause),
        game.exchange(&head, &pause[..20]),
    ];
    assert_eq!(statuses.map(|response| response.status), [403, 403, 415, 400]);
    game.runtime.tick(1.0).unwrap();
    assert_eq!(game.runtime.clock("game").unwrap().now, 1.0);
}

#[test]
fn each_run_has_its_own_token() {
    assert_ne!(game().token, game().token);
}

#[test]
fn a_ninth_page_waits_for_a_place() {
    let mut game = game();
    (1..=8).for_each(|page| drop(game.ask_as(page, json!("resume")).unwrap()));
    assert_eq!(game.ask_as(9, json!("resume")), Err("8 pages are open already; close one".to_owned()));
    game.ask(json!("leave"));
    assert_eq!(game.ask_as(9, json!("resume")), Ok(json!("done")));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let error = stategraph_view::inspect(&mut game().runtime, port).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert_eq!(
        error.to_string(),
        format!(
            "the inspector cannot listen on port {port}: it is in use; choose another, or 0 for any free one"
        )
    );
}

#[test]
fn dropping_the_runtime_frees_the_port() {
    let Game { runtime, host, .. } = game();
    assert!(TcpListener::bind(&host).is_err());
    drop(runtime);
    assert!(TcpListener::bind(&host).is_ok());
}
