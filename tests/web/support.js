// A visitor's hands on the page, and the desktop program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PAGE, launch } from "./browser.js";

/** It only ends a test that would otherwise hang. */
const LIMIT = 120_000;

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
 * Gives a maker of fresh profiles. A test fails if any of its tabs logs an error or asks for another address.
 * @param {string[]} flags
 */
export function profiles(flags) {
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
    const usual = { viewport: { width: 900, height: 560 }, permissions: ["clipboard-read", "clipboard-write"] };
    const context = await (await browser).newContext({ ...usual, ...options });
    context.setDefaultTimeout(LIMIT);
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (it) => it.isNavigationRequest() || /^(blob|data):/.test(it.url()) || faults.push(it.url()));
    return context;
  };
}

export class Tab {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    // Before any picker, which would otherwise be opened unseen.
    page.on("filechooser", () => {});
  }

  /**
   * @param {import("playwright-core").BrowserContext} profile
   * @param {string} address Or just a fragment.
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
  says = (pattern) => until(async () => pattern.exec(await this.page.innerText("#messages")));

  /** @param {RegExp} pattern */
  async count(pattern) {
    return Number((await this.titled(pattern))[1].replaceAll(",", ""));
  }

  cells = () => this.count(/([\d,]+) cells?/);
  generation = () => this.count(/generation (\d+)/);
  engine = async () => /on the (\w+) engine/.exec((await this.page.getAttribute("canvas", "aria-label")) ?? "")?.[1];

  /** Until the page has drawn what it has been sent. */
  async settle() {
    for (let frame = 0; frame < 4; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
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
  async star(name) {
    await this.press("Control+d");
    await this.page.keyboard.type(name);
    await this.press("Shift", "Enter");
    await this.says(new RegExp(`${name}” is now among the presets`));
  }

  /** @param {string} key */
  async copy(key = "Alt+c") {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(key);
    return until(() => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  /** Of an edited world that is small enough for a link. */
  digest = async () => digestOf(await this.copy());

  /**
   * Answers the dialog that is open. Gives the path of what is downloaded.
   * @param {string} name
   */
  async download(name) {
    await this.page.waitForFunction(() => document.activeElement?.id === "keyboard");
    await this.page.keyboard.type(name);
    await this.settle();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Enter")]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** @param {string} path */
  async pick(path) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+o")]);
    await picker.setFiles(path);
  }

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
