// Usage: measure-plain-labels.ts LANGUAGE CORPUS
// Scores the labels of writer mode and of the outline on the documents that the bundled model was not trained on.
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { getPlainLabel } from '../../server/src/discourse/plain-labels';
import { computeFingerprint } from '../../server/src/evaluation/fingerprint';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';

const THRESHOLDS = [0, 0.5, 0.6, 0.7, 0.8];

const [language, corpusPath] = process.argv.slice(2);
const engine = await new ModelRegistry('server/models').getEngine(language, []);
const trainingFingerprints = new Set(engine.modelInfo.trainingFingerprints);
const documents = readCorpus([corpusPath]).documents.filter(
  ({ name, text, relations }) =>
    relations && ![name, text].some((key) => trainingFingerprints.has(computeFingerprint(key))),
);

const boundaries = [];
for (const { text, tokenised, units = [], relations = [] } of documents) {
  const goldLabels = new Map(relations.map((gold) => [units[gold.boundary].start, getPlainLabel(gold)]));
  const blocks = extractCorpusBlocks(text, tokenised);
  const data = await engine.analyze(blocks, NO_CONSTRAINTS, NEVER_ABORTED, { tokenised });
  const analysis = new DocumentAnalysis(text, data);
  for (const { node, boundary } of analysis.getRelationNodes()) {
    const label = getPlainLabel(node.label);
    const startsParagraph = analysis.getParagraphSpan(boundary)[0] === boundary;
    const { startsSentence } = analysis.locateEdu(boundary).range;
    const nearHeading = [boundary - 1, boundary].some(
      (index) => analysis.locateEdu(index).block.role?.kind === 'heading',
    );
    boundaries.push({
      label,
      confidence: node.confidence,
      scopes: {
        all: true,
        sentences: startsSentence,
        paragraphs: startsParagraph && !nearHeading,
      },
      isCorrect: label === goldLabels.get(analysis.getEduRange(boundary).start),
    });
  }
}

const formatShare = (count: number, total: number) => `${count} (${((100 * count) / total).toFixed(1)}%)`;
console.log(`${documents.length} documents`);
for (const scope of ['all', 'sentences', 'paragraphs'] as const) {
  const inScope = boundaries.filter(({ scopes }) => scopes[scope]);
  for (const threshold of THRESHOLDS) {
    const shown = inScope.filter(({ label, confidence }) => label && confidence >= threshold);
    const correctCount = shown.filter(({ isCorrect }) => isCorrect).length;
    console.log(
      `${scope}, ${inScope.length} boundaries, threshold ${threshold}: ` +
        `shown ${formatShare(shown.length, inScope.length)}, correct ${formatShare(correctCount, shown.length)}`,
    );
  }
}
