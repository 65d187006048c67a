import { InputError } from '../../errors/input-error';
import { type Corpus, type CorpusOptions, readCorpus } from '../../storage/corpora/corpus';
import { printWarning, reportError } from './context';

/** Reads one annotator's file or directory, and reports its problems. Throws if it has no annotations. */
export function readAnnotation(path: string, options: CorpusOptions): Corpus {
  const corpus = readCorpus([path], options);
  const { documents, pairSets, problems, maskedMessages } = corpus;
  if (documents.length + pairSets.length === 0) {
    throw new InputError([...problems, ...maskedMessages].join('\n') || `${path}: no annotated file found`);
  }
  problems.forEach(reportError);
  corpus.warnings.forEach(printWarning);
  return corpus;
}
