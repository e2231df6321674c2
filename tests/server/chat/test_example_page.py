"""The example's page, with React's `useChat`, in Chromium."""

import asyncio
import json
import os
import runpy
import shutil
import socket
import subprocess
from pathlib import Path

import uvicorn
from playwright.async_api import async_playwright, expect

from stoic.testing import ScriptedModel, call
from tests.support.needs import ROOT, npm_packages, program


async def test_the_page_confirms_a_call_after_a_reload_and_runs_a_tool():
    packages, chromium = npm_packages("ai", "@ai-sdk/react", "react", "react-dom"), program("chromium")
    shutil.copytree(ROOT / "examples/chat", "chat", ignore=shutil.ignore_patterns("node_modules", "*.db*"))
    build = json.loads(Path("chat/package.json").read_text())["scripts"]["build"]
    subprocess.run(build.split(), cwd="chat", env=os.environ | {"NODE_PATH": str(packages)}, check=True)
    example = runpy.run_path("chat/app.py")
    example["shop"].model = ScriptedModel(
        call("cancel_order", order=7), "<b>Gone.</b>", call("time_zone"), "It is late there."
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(example["app"], log_level="warning", ws="none"))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch(executable_path=chromium)
                await converse(await browser.new_page(timezone_id="Europe/Oslo"), url)
                await browser.close()
        finally:
            server.should_exit = True
            await serving


async def converse(page, url):
    faults, posts = [], []
    page.on("pageerror", faults.append)
    page.on("request", lambda each: each.method == "POST" and posts.append(each.post_data))

    async def say(text):
        await page.get_by_label("Message").fill(text)
        await page.get_by_role("button", name="Send").click()

    async def shows(*texts):
        for text in texts:
            await expect(page.get_by_role("log")).to_contain_text(text, timeout=30_000)

    await page.goto(url)
    receipt = {"name": "receipt.txt", "mimeType": "text/plain", "buffer": b"Order 7"}
    await page.get_by_label("Attachments").set_input_files(receipt)
    await say("Cancel order 7.")
    await shows("Confirm")
    await page.reload()
    await page.get_by_role("button", name="Confirm").click()
    await shows("Order 7 is cancelled.", "<b>Gone.</b>")
    await say("What time is it?")
    await shows("Europe/Oslo", "It is late there.")
    await page.reload()
    await shows("receipt.txt", "Cancel order 7.", "Order 7 is cancelled.", "Europe/Oslo", "It is late there.")
    assert (faults, await page.get_by_role("alert").count()) == ([], 0)
    assert ["receipt.txt" in each for each in posts] == [True, False, False, False]
    await say(" ")
    refusal = "The goal is empty. Say what the agent should do."
    await expect(page.get_by_role("alert")).to_have_text(refusal, timeout=30_000)
