import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect


def test_a_browser_with_no_session_is_told_how_to_sign_in(dashboard):
    dashboard.note("The staging host is called tern")
    dashboard.page.context.clear_cookies()
    dashboard.expect_failed_requests("401")

    page = dashboard.open("/memories")

    dashboard.sees("You are signed out")
    expect(page.get_by_text("tern", exact=True)).to_have_count(0)
    dashboard.check_accessibility()
    page.goto(dashboard.helix.api("POST", "/daemon/signin-link")["url"])
    expect(dashboard.rows.first).to_contain_text("The staging host is called tern")


def test_an_open_page_waits_out_a_restart_and_a_lock_then_catches_up(dashboard_of, new_helix):
    helix = new_helix(HELIX_PASSPHRASE="a made-up passphrase").start()
    dashboard = dashboard_of(helix)
    dashboard.expect_failed_requests("WebSocket|net::ERR_|423|503")  # A stop can catch a request at any stage.
    dashboard.note("Written before the restart")
    dashboard.open("/")
    expect(dashboard.rows).to_have_count(1)

    port = helix.url.rpartition(":")[2]
    helix.stop()
    dashboard.sees("Helix is not answering")
    expect(dashboard.rows).to_have_count(1)

    helix.home.port.write_text(port)
    helix.run("status", check=False, HELIX_PASSPHRASE="")
    dashboard.sees("Helix is locked")
    dashboard.sees("helix recover opens the store with your recovery code")
    helix.run("unlock")
    dashboard.note("Written while the page was away")
    expect(dashboard.rows).to_contain_text(["while the page was away", "before the restart"])


class CutsItsReplyShort(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{"memories":')


def test_a_reply_that_is_cut_short_counts_as_no_answer(dashboard):
    dashboard.expect_failed_requests("ERR_CONTENT_LENGTH_MISMATCH")
    with ThreadingHTTPServer(("127.0.0.1", 0), CutsItsReplyShort) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cutting = f"http://127.0.0.1:{server.server_port}"
        dashboard.page.route("**/api/v1/status", lambda route: route.continue_(url=cutting))
        dashboard.open("/memories")
        dashboard.sees("Helix is not answering")
        dashboard.page.close()
        server.shutdown()


def test_a_dropped_socket_reconnects_and_fetches_what_it_missed(dashboard):
    sockets = []
    dashboard.page.route_web_socket(
        "**/ws", lambda socket: (sockets and socket.connect_to_server(), sockets.append(socket))
    )
    dashboard.note("Known from the start")
    dashboard.open_memories()
    expect(dashboard.rows).to_have_count(1)

    dashboard.note("Never announced")
    sockets[0].close()

    expect(dashboard.rows).to_have_count(2)


def test_the_palette_finds_a_memory_and_runs_a_command(dashboard):
    dashboard.note("Thumbnails are made by the marmoset worker")
    page = dashboard.open_memories()
    expect(dashboard.rows).to_have_count(1)

    page.keyboard.press("Control+k")
    dashboard.dialog.get_by_role("combobox").fill("marmoset")
    expect(page.get_by_role("option").first).to_contain_text("Thumbnails")
    dashboard.check_accessibility()
    page.keyboard.press("Enter")
    expect(dashboard.panel).to_contain_text("marmoset worker")

    page.keyboard.press("Control+k")
    dashboard.dialog.get_by_role("combobox").fill("dark theme")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_a_refused_request_shows_the_daemons_own_words(dashboard):
    dashboard.expect_failed_requests("400")
    dashboard.open("/memories", scope="no such thing")
    dashboard.sees("scope is not a scope.")
    dashboard.open("/nowhere")
    dashboard.sees("There is no such page")


def test_a_narrow_window_reaches_the_pages_through_a_menu(dashboard_of, dashboard_helix):
    dashboard = dashboard_of(dashboard_helix, viewport={"width": 400, "height": 800})
    page = dashboard.open("/start")
    dashboard.button("Menu").click()
    dashboard.dialog.get_by_role("link", name="Memories").click()
    expect(page).to_have_url(re.compile("/memories$"))
    expect(dashboard.dialog).to_have_count(0)
