// Starts Debian's browsers through their own WebDriver servers. Playwright drives only its own builds of Firefox and WebKit.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebDriver } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { DriverService } from 'selenium-webdriver/remote/index.js';
import { CHROMIUM_FLAGS, onPath } from './browser.ts';

/** No name resolves, and nothing that would call home is on. geckodriver itself turns off updates. */
const FIREFOX_OFFLINE = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'toolkit.telemetry.unified': false,
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.update.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
};

export const BROWSERS = {
  Chromium: () => ({
    server: 'chromedriver',
    capabilities: {
      'goog:chromeOptions': {
        binary: onPath('chromium'),
        // Chromium does not start as root with its sandbox.
        args: ['--headless', ...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
      },
    },
  }),
  Firefox: () => ({
    server: 'geckodriver',
    capabilities: {
      'moz:firefoxOptions': { binary: onPath('firefox-esr'), args: ['--headless'], prefs: FIREFOX_OFFLINE },
    },
  }),
  // Its MiniBrowser has no services of its own to turn off, and no headless mode.
  WebKitGTK: () => ({ server: 'WebKitWebDriver', capabilities: {}, needsDisplay: true }),
};

/** An X server on a free display. */
async function startDisplay() {
  const child = spawn(onPath('Xvfb'), [
    '-displayfd',
    '1',
    '-screen',
    '0',
    '1400x1000x24',
    '-nolisten',
    'tcp',
  ]);
  const [number] = await once(child.stdout, 'data');
  return { name: `:${String(number).trim()}`, stop: () => child.kill() };
}

/** The browser gets an empty home for its profile and downloads, which `quit` removes. */
export async function startBrowser(name) {
  const { server, capabilities, needsDisplay } = BROWSERS[name]();
  const program = onPath(server);
  const home = mkdtempSync(join(tmpdir(), 'gridcast-browser-'));
  const display = needsDisplay ? await startDisplay() : undefined;
  const port = await findFreePort();
  const service = new DriverService(program, {
    hostname: '127.0.0.1',
    port,
    args: [`--port=${port}`],
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, DISPLAY: display?.name },
  });
  const executor = new Executor(new HttpClient(await service.start()));
  const driver = WebDriver.createSession(executor, capabilities, async () => {
    await service.kill();
    display?.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });
  await driver.manage().window().setRect({ width: 1280, height: 860 });
  return { driver, home };
}
