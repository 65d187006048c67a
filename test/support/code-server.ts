import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Browser, chromium, type Page } from 'playwright-core';
import which from 'which';

const STARTUP_TIMEOUT_MS = 120_000;
const BASE_SETTINGS = {
  'chat.disableAIFeatures': true,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  // A webview takes the focus asynchronously, which would dismiss a picker that has opened meanwhile.
  'workbench.quickOpen.closeOnFocusLost': false,
};

/** A real VS Code on loopback, with its own settings and an empty workspace, in a headless browser. */
export class CodeServer {
  private constructor(
    private readonly rootDirectory: string,
    private readonly server: ChildProcess,
    private readonly host: string,
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  static async start(options: { vsix?: string; settings?: object } = {}): Promise<CodeServer> {
    const rootDirectory = mkdtempSync(join(tmpdir(), 'discourse-editor-'));
    for (const directory of ['workspace', 'data/User']) {
      mkdirSync(join(rootDirectory, directory), { recursive: true });
    }
    writeFileSync(
      join(rootDirectory, 'data/User/settings.json'),
      JSON.stringify({ ...BASE_SETTINGS, ...options.settings }),
    );
    writeFileSync(join(rootDirectory, 'config.yaml'), 'auth: none\n');
    const profileArguments = [
      '--config',
      join(rootDirectory, 'config.yaml'),
      '--user-data-dir',
      join(rootDirectory, 'data'),
      '--extensions-dir',
      join(rootDirectory, 'extensions'),
    ];
    // code-server needs the Node that was installed beside it.
    const path = [dirname(which.sync('code-server')), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH: path, XDG_DATA_HOME: rootDirectory, EXTENSIONS_GALLERY: '{}' };
    if (options.vsix) {
      execFileSync('code-server', [...profileArguments, '--install-extension', options.vsix], { env });
    }
    const serverArguments = [
      '--bind-addr',
      '127.0.0.1:0',
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-workspace-trust',
    ];
    const server = spawn('code-server', [...profileArguments, ...serverArguments], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const host = await waitForListeningHost(server);
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium') });
    const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, deviceScaleFactor: 1.5 });
    await page.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort(),
    );
    return new CodeServer(rootDirectory, server, host, browser, page);
  }

  getPath(name: string): string {
    return join(this.rootDirectory, 'workspace', name);
  }

  /** Writes a file in the workspace and returns its path. */
  writeFile(name: string, content: string): string {
    const path = this.getPath(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Loads the workbench. The values of `payload` are absolute paths. */
  async open(payload: Record<string, string>): Promise<void> {
    const entries = Object.entries(payload).map(([key, path]) => [
      key,
      `vscode-remote://${this.host}${path}`,
    ]);
    const query = new URLSearchParams({
      folder: join(this.rootDirectory, 'workspace'),
      payload: JSON.stringify(entries),
    });
    await this.page.goto(`http://${this.host}/?${query.toString()}`, { timeout: STARTUP_TIMEOUT_MS });
    // Until the workbench is restored, it may move the focus or discard input.
    await this.page.waitForFunction(
      () => performance.getEntriesByName('code/didStartWorkbench').length > 0,
      undefined,
      { timeout: STARTUP_TIMEOUT_MS },
    );
  }

  /** Labels are generated content, so they are read from the style of the text's spans. */
  getLabels(): Promise<string[]> {
    return this.page.$$eval('.view-line span', (spans) =>
      spans
        .map((span) => getComputedStyle(span, '::before').content)
        .filter((content) => content.startsWith('"'))
        .map((content) => content.slice(1, -1).replaceAll('\u00a0', ' ').replaceAll('\u2060', '')),
    );
  }

  runCommand(command: string): Promise<void> {
    return this.selectInQuickOpen(`>${command}`, command);
  }

  openFile(name: string): Promise<void> {
    return this.selectInQuickOpen(name, name);
  }

  /** Returns the PIDs of the language servers that this editor runs from its installed extension. */
  getLanguageServerPids(): number[] {
    const pattern = `${join(this.rootDirectory, 'extensions')}/.* lsp`;
    const { stdout } = spawnSync('pgrep', ['-f', pattern], { encoding: 'utf8' });
    return stdout.split('\n').filter(Boolean).map(Number);
  }

  private async selectInQuickOpen(input: string, optionName: string): Promise<void> {
    const { page } = this;
    await page.locator('.command-center-quick-pick').click();
    await page.locator('.quick-input-box input').fill(input);
    await page.getByRole('option', { name: optionName }).first().click();
  }

  async stop(): Promise<void> {
    await this.browser.close();
    if (this.server.pid) process.kill(-this.server.pid, 'SIGKILL');
    await once(this.server, 'exit');
    rmSync(this.rootDirectory, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function waitForListeningHost({ stdout }: ChildProcess): Promise<string> {
  for await (const line of stdout ? createInterface(stdout) : []) {
    const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line);
    if (!address) continue;
    setImmediate(() => stdout?.resume());
    return address[1];
  }
  throw new Error('code-server exited before it listened.');
}
