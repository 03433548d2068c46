// Drives the page as a visitor would, and runs the desktop program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PAGE, WEBGL, WEBGPU, launch } from "./browser.js";
import { FIREFOX_WEBGL, FIREFOX_WEBGPU, launchFirefox } from "./firefox.js";

/** It only ends a test that would otherwise hang. */
const LIMIT = 120_000;

const VIEWPORT = { width: 900, height: 560 };

const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? "target", "debug", "sporelife");

export const folder = mkdtempSync(join(tmpdir(), "sporelife-"));
after(() => rmSync(folder, { recursive: true }));

/** @param {...string} options */
export function native(...options) {
  const all = ["run", "--json", "--engine", "cpu", ...options];
  return JSON.parse(execFileSync(PROGRAM, all, { encoding: "utf8" }));
}

/** @param {string} file A link will do. */
export const digestOf = (file) => native("--generations", "0", file).digest;

/**
 * @template T
 * @param {() => T | Promise<T>} attempt
 */
export async function until(attempt) {
  for (const end = Date.now() + LIMIT; Date.now() < end; await sleep(50)) {
    const value = await attempt();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${attempt}`);
}

/**
 * Gives a maker of fresh profiles in Chromium. A test fails if any of its tabs logs an error or asks for another address.
 * @param {string[]} flags
 * @param {RegExp} [ownFiles] Addresses that the page may ask for.
 */
export function profiles(flags, ownFiles) {
  const browser = launch(flags);
  /** @type {string[]} */
  const faults = [];
  after(async () => (await browser).close());
  afterEach(async () => {
    await Promise.all((await browser).contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  /** @param {import("playwright-core").BrowserContextOptions} options */
  return async (options = {}) => {
    const usual = { viewport: VIEWPORT, permissions: ["clipboard-read", "clipboard-write"] };
    const context = await (await browser).newContext({ ...usual, ...options });
    context.setDefaultTimeout(LIMIT);
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    const isAllowed = (/** @type {string} */ address) => /^(blob|data):/.test(address) || ownFiles?.test(address);
    context.on("request", (it) => it.isNavigationRequest() || isAllowed(it.url()) || faults.push(it.url()));
    return context;
  };
}

/**
 * Does for Firefox what `profiles` does for Chromium. A profile has `addInitScript` and `newPage`, and no options.
 * @param {Record<string, unknown>} preferences
 */
export function firefoxProfiles(preferences) {
  /** @type {ReturnType<typeof launchFirefox> | undefined} */
  let browser;
  const [faults, contexts] = [[], []];
  after(async () => (await browser)?.close());
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  return async () => {
    browser ??= launchFirefox(preferences);
    const context = await (await browser).createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: folder } });
    contexts.push(context);
    const scripts = [];
    return {
      addInitScript: async (...script) => void scripts.push(script),
      async newPage() {
        const page = await context.newPage();
        page.setDefaultTimeout(LIMIT);
        page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        page.on("pageerror", (error) => faults.push(String(error)));
        page.on("request", (it) => it.isNavigationRequest() || /^(blob|data):/.test(it.url()) || faults.push(it.url()));
        await page.setViewport(VIEWPORT);
        for (const script of scripts) await page.evaluateOnNewDocument(...script);
        return page;
      },
    };
  };
}

/** Each `profiles` is to be called inside a `describe`, at whose end its browser closes. */
export const BROWSERS = [
  { name: "Chromium with WebGPU", hasWebGpu: true, profiles: () => profiles(WEBGPU) },
  { name: "Chromium with WebGL2", hasWebGpu: false, profiles: () => profiles(WEBGL) },
  { name: "Firefox with WebGPU", hasWebGpu: true, profiles: () => firefoxProfiles(FIREFOX_WEBGPU) },
  { name: "Firefox with WebGL2", hasWebGpu: false, profiles: () => firefoxProfiles(FIREFOX_WEBGL) },
];

/** It works in either browser. So do its page's `evaluate`, `waitForFunction`, `goto`, `url`, `mouse` and `keyboard`. */
export class Tab {
  /** @param {import("playwright-core").Page | import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    this.isFirefox = "waitForFileChooser" in page;
    // Before any picker, which would otherwise be opened unseen.
    if (!this.isFirefox) page.on("filechooser", () => {});
  }

  /**
   * @param {import("playwright-core").BrowserContext} profile
   * @param {string} address Or just a query string or a fragment.
   */
  static async open(profile, address = "") {
    const tab = new Tab(await profile.newPage());
    await tab.page.goto(/^\w+:/.test(address) ? address : PAGE + address);
    await tab.titled(/generation/);
    return tab;
  }

  async reload() {
    await this.page.reload();
    await this.titled(/generation/);
  }

  /** @param {RegExp} pattern */
  titled = (pattern) => until(async () => pattern.exec(await this.page.title()));

  /** @param {RegExp} pattern */
  says = (pattern) => until(async () => pattern.exec(await this.page.$eval("#messages", (it) => it.innerText)));

  /** @param {RegExp} pattern */
  async count(pattern) {
    return Number((await this.titled(pattern))[1].replaceAll(",", ""));
  }

  cells = () => this.count(/([\d,]+) cells?/);
  generation = () => this.count(/generation (\d+)/);
  engine = async () => /on the (\w+) engine/.exec(await this.page.$eval("canvas", (it) => it.ariaLabel))?.[1];

  /**
   * Returns a PNG.
   * @param {{ x: number, y: number, width: number, height: number }} [clip]
   */
  screenshot = async (clip) => Buffer.from(await this.page.screenshot({ clip }));

  /** Waits until the page has drawn what it has been sent. */
  async settle() {
    for (let frame = 0; frame < 4; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** @param {...string} keys Such as "n" or "Control+Shift+S". */
  async press(...keys) {
    for (const key of keys) {
      const chord = key.split(/\+(?=.)/);
      for (const part of chord) await this.page.keyboard.down(part);
      for (const part of chord.toReversed()) await this.page.keyboard.up(part);
      await this.settle();
    }
  }

  /** @param {number} y In the board's area. */
  async stroke(y = 120) {
    const before = await this.cells();
    await this.page.mouse.move(250, y);
    await this.page.mouse.down();
    await this.page.mouse.move(450, y + 30, { steps: 3 });
    await this.page.mouse.up();
    await until(async () => Math.abs((await this.cells()) - before) > 10);
    await this.settle();
  }

  /** @param {string} name For the board, as a favorite. */
  async star(name, answer = new RegExp(`${name}” is now among the favorites`)) {
    await this.press("Control+d");
    await this.page.keyboard.type(name);
    await this.press("Shift", "Enter");
    await this.says(answer);
  }

  /** Starts an export of the replay on screen, up to the dialog that asks for the file's name. */
  async askToExport() {
    await this.press("Control+e");
    await this.page.mouse.click(660, 433);
  }

  clipboard = () => this.page.evaluate(() => (window.testersClipboard ?? navigator.clipboard).readText());

  /** @param {string} text */
  setClipboard = (text) => this.page.evaluate((it) => (window.testersClipboard ?? navigator.clipboard).writeText(it), text);

  /** @param {string} key */
  async copy(key = "Alt+c") {
    await this.setClipboard("");
    await this.press(key);
    // Firefox refuses a read during which the clipboard changes.
    return until(() => this.clipboard().catch(() => ""));
  }

  /** Returns the digest of an edited world that is small enough for a link. */
  digest = async () => digestOf(await this.copy());

  /**
   * Answers the dialog that is open.
   * @param {string} name
   */
  async name(name) {
    await this.page.waitForFunction(() => document.activeElement?.id === "keyboard");
    await this.page.keyboard.type(name);
    await this.settle();
    await this.press("Enter");
  }

  /**
   * Answers the dialog that is open. Gives the path of what is downloaded.
   * @param {string} name In Firefox it must be the file's whole name, and a new one.
   */
  async download(name) {
    if (this.isFirefox) {
      await this.name(name);
      const path = join(folder, name);
      // Firefox holds the name with an empty file until the download is complete.
      await until(() => existsSync(path) && statSync(path).size);
      return path;
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.name(name)]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** @param {string} path */
  async pick(path) {
    const opened = this.isFirefox ? this.page.waitForFileChooser() : this.page.waitForEvent("filechooser");
    const [picker] = await Promise.all([opened, this.settle().then(() => this.press("Control+o"))]);
    await (this.isFirefox ? picker.accept([resolve(path)]) : picker.setFiles(path));
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  drop = (name, text) =>
    this.page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, text],
    );

  /**
   * What IndexedDB has at a path, as Latin-1.
   * @param {string} name
   * @returns {Promise<string>}
   */
  stored = (name) =>
    this.page.evaluate(async (path) => {
      const result = (/** @type {IDBRequest} */ it) => new Promise((resolve) => (it.onsuccess = () => resolve(it.result)));
      const database = await result(indexedDB.open("sporelife"));
      const bytes = await result(database.transaction("files").objectStore("files").get(path));
      database.close();
      return Array.from(bytes ?? [], (byte) => String.fromCharCode(byte)).join("");
    }, `storage/${name}`);
}
