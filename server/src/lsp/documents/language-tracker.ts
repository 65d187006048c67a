import { URI } from 'vscode-uri';
import { findMostFrequent } from '../../evaluation/frequencies';
import { identifyCandidates } from '../../languages/identify';
import { sampleProseFiles } from '../../storage/documents/language-sample';
import type { ProseBlock } from '../../text/prose-block';

/** Hysteresis: changing a document's language takes this many times the evidence that first identifying it does. */
const SWITCH_MARGIN_SCALE = 2.5;

/** The languages of the unambiguous documents of one workspace folder. */
class FolderLanguages {
  private readonly languagesByUri = new Map<string, string>();
  private isSampled = false;

  /** Without `rootDirectory`, only documents that have been opened count. */
  constructor(private readonly rootDirectory?: string) {}

  recordLanguage(uri: string, language: string): void {
    this.languagesByUri.set(uri, language);
  }

  /** The most frequent language. The first call samples the folder's files, so call it only for ambiguous text. */
  getUsualLanguage(supported: readonly string[]): string | undefined {
    if (!this.isSampled && this.rootDirectory !== undefined) {
      this.isSampled = true;
      for (const [path, blocks] of sampleProseFiles(this.rootDirectory)) {
        const uri = URI.file(path).toString();
        const { language, getCandidates } = identifyCandidates(blocks, supported);
        if (getCandidates().length === 1 && !this.languagesByUri.has(uri)) this.recordLanguage(uri, language);
      }
    }
    return this.languagesByUri.size > 0 ? findMostFrequent([...this.languagesByUri.values()]) : undefined;
  }
}

/** Identifies the language of successive versions of one open document. */
export class LanguageTracker {
  private currentLanguage: string | undefined;

  constructor(
    private readonly uri: string,
    private readonly getFolderLanguages: () => FolderLanguages,
  ) {}

  /** The first that `blocks` does not rule out: the current language, the folder's usual one, the most probable one. */
  readonly identifyLanguage = (blocks: readonly ProseBlock[], supported: readonly string[]): string => {
    const { language, getCandidates } = identifyCandidates(blocks, supported);
    const candidates = getCandidates();
    const folderLanguages = this.getFolderLanguages();
    const isUnambiguous = candidates.length === 1;
    // An empty document has no language to keep, so text pasted into it is identified as if it had been opened.
    const isEmpty = blocks.length === 0;
    const retainable = isEmpty ? [] : getCandidates(SWITCH_MARGIN_SCALE);

    let result = retainable.find((code) => code === this.currentLanguage);
    if (result === undefined) {
      const usualLanguage = isUnambiguous ? undefined : folderLanguages.getUsualLanguage(supported);
      result = candidates.find((code) => code === usualLanguage) ?? language;
    }
    if (isUnambiguous && result === language) folderLanguages.recordLanguage(this.uri, language);
    this.currentLanguage = isEmpty ? undefined : result;
    return result;
  };
}

/** Creates trackers that share one `FolderLanguages` per workspace folder. */
export class WorkspaceLanguages {
  private readonly foldersByRoot = new Map<string | undefined, FolderLanguages>();

  /** `getRootDirectory` returns the workspace folder of a document, or undefined if there is none that may be read. */
  constructor(private readonly getRootDirectory: (uri: string) => string | undefined) {}

  createTracker(uri: string): LanguageTracker {
    return new LanguageTracker(uri, () => this.getFolderLanguages(this.getRootDirectory(uri)));
  }

  private getFolderLanguages(rootDirectory: string | undefined): FolderLanguages {
    const folderLanguages = this.foldersByRoot.get(rootDirectory) ?? new FolderLanguages(rootDirectory);
    this.foldersByRoot.set(rootDirectory, folderLanguages);
    return folderLanguages;
  }
}
