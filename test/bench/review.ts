// Simulates from gold which corrections the editor asks for, and what they are worth.
import { deviation, greatest, mean, range, rollup, shuffler, sum } from 'd3-array';
import {
  type BoundaryDecision,
  CorrectionHistory,
  findSimilarBoundaries,
  formatDecision,
  formatRuleKey,
} from '../../server/src/annotations/similar-boundaries';
import type { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { type Engine, NEVER_ABORTED } from '../../server/src/discourse/engine';
import { formatRstLabel } from '../../server/src/discourse/labels';
import type { LocatedRelationNode } from '../../server/src/discourse/rst-tree';
import { applyScheme } from '../../server/src/discourse/scheme/scheme-engine';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { LinearAnalyzer } from '../../server/src/engines/linear/analyzer';
import { LinearEngine } from '../../server/src/engines/linear/engine';
import { CachingSyntaxAnalyzer } from '../../server/src/engines/linear/syntax/syntax-analyzer';
import { evaluateEngine } from '../../server/src/evaluation/evaluate';
import { formatPercentagePoints } from '../../server/src/evaluation/metrics';
import type { Snapshot } from '../../server/src/lsp/documents/snapshot';
import { findLowConfidenceRelations } from '../../server/src/lsp/providers/diagnostics';
import { parseSettings } from '../../server/src/lsp/settings';
import { createSeededRandom, type RandomSource } from '../../server/src/ml/random';
import { AdaptationTrainer } from '../../server/src/training/adaptation/adaptation-trainer';
import { analyzeWithEngine, analyzer } from '../support/english';
import { type GuidelineCorpus, readRstMulti, readSciDtb } from './guideline-corpora';
import type { BenchmarkResults } from './timing';

const SEED_COUNT = 5;
const CORRECTION_COUNTS = [50, 200];
/** The corpora's texts have about 15 units, so this many are joined to make a document of a usual length. */
const TEXTS_PER_DOCUMENT = 10;

const { language, model: bundled } = analyzer;
const context = { language, bundled, syntax: new CachingSyntaxAnalyzer(language, bundled.syntax) };

/** A predicted boundary, with the decision that an annotator who follows the gold makes there. */
interface Question extends LocatedRelationNode {
  readonly analysis: DocumentAnalysis;
  readonly decision: BoundaryDecision;
  readonly document: AnnotatedDocument;
}

/** `workspace` has the questions of each document. The result needs no more than `count` elements. */
type ReviewOrder = (
  workspace: readonly Question[][],
  options: { engine: Engine; random: RandomSource; count: number },
) => Question[];

const REVIEW_ORDERS: Readonly<Record<string, ReviewOrder>> = {
  'the review command': (workspace, { engine }) =>
    workspace.flatMap((questions) =>
      findLowConfidenceRelations({
        analysis: questions[0].analysis,
        engine,
        settings: parseSettings({}),
      } as Snapshot).flatMap(({ boundary }) => questions.filter((other) => other.boundary === boundary)),
    ),
  random: (workspace, { random }) => shuffler(random)(workspace.flat()),
  'least confident in the workspace': (workspace) =>
    workspace.flat().sort((a, b) => a.node.confidence - b.node.confidence),
  'uncertainty and diversity': (workspace, { count }) => selectByCoverage(workspace.flat(), count),
};

/** Greedily prefers uncertain boundaries whose features are frequent, and rare among those already selected. */
function selectByCoverage(questions: readonly Question[], count: number): Question[] {
  const candidates = questions.map((question) => {
    const { analysis, node, boundary } = question;
    const label = formatRstLabel(node.label);
    const firstWord = analysis.quoteRanges([analysis.getLeadingWordsRange(boundary, 1)]).toLowerCase();
    return {
      question,
      uncertainty: 1 - node.confidence,
      startProbability: analysis.locateEdu(boundary).range.startProbability,
      features: [label, `${label}\t${firstWord}`, `${label}\n${node.level}`],
    };
  });
  const weights = rollup(
    candidates.flatMap(({ features, uncertainty }) => features.map((feature) => ({ feature, uncertainty }))),
    (members) => Math.sqrt(sum(members, ({ uncertainty }) => uncertainty)),
    ({ feature }) => feature,
  );
  const selectedCounts = new Map<string, number>();
  const getGain = (feature: string) => (weights.get(feature) ?? 0) / (1 + (selectedCounts.get(feature) ?? 0));
  const remaining = new Set(candidates);
  return range(count).flatMap(() => {
    const best = greatest(
      remaining,
      ({ startProbability, uncertainty, features }) =>
        startProbability * uncertainty * sum(features, getGain),
    );
    if (!best) return [];
    remaining.delete(best);
    for (const feature of best.features) selectedCounts.set(feature, 1 + (selectedCounts.get(feature) ?? 0));
    return best.question;
  });
}

/** A gold boundary without a relation is left out, as is a paragraph start that the gold lacks. */
async function listQuestions(engine: Engine, texts: readonly AnnotatedDocument[]): Promise<Question[]> {
  const goldByOffset = new Map<number, BoundaryDecision | undefined>();
  let text = '';
  for (const { text: goldText, units = [], relations = [] } of texts) {
    if (text) text += '\n\n';
    for (const { start } of units) goldByOffset.set(text.length + start, undefined);
    for (const { boundary, nuclearity, relation } of relations) {
      goldByOffset.set(text.length + units[boundary].start, { nuclearity, relation });
    }
    text += goldText;
  }
  const document = { name: texts[0].name, text };
  const analysis = await analyzeWithEngine(engine, text);
  return analysis.getRelationNodes().flatMap((located) => {
    const { start } = analysis.getEduRange(located.boundary);
    const mayMerge =
      !goldByOffset.has(start) && analysis.getParagraphSpan(located.boundary)[0] < located.boundary;
    const decision = mayMerge ? 'merge' : goldByOffset.get(start);
    return decision ? { ...located, analysis, decision, document } : [];
  });
}

function retrainEngine(questions: readonly Question[], { scheme }: GuidelineCorpus): Engine {
  const documents = [...Map.groupBy(questions, ({ document }) => document)].map(([document, members]) => ({
    ...document,
    confirmations: members
      .toSorted((a, b) => a.boundary - b.boundary)
      .map(({ analysis, boundary, decision }) => {
        const { start } = analysis.getEduRange(boundary);
        const label = decision === 'merge' ? undefined : decision;
        return { start, end: start, startsUnit: !!label, label };
      }),
  }));
  const settings = { learner: 'maxent', fromScratch: false } as const;
  const trainer = new AdaptationTrainer(context, { documents, pairSets: [], scheme }, settings);
  return applyScheme(new LinearEngine(trainer.createAnalyzer(trainer.train())), scheme);
}

const createRandom = (seed: number) => createSeededRandom(seed / (SEED_COUNT + 1));

function formatMean(values: readonly number[]): string {
  const standardError = (deviation(values) ?? NaN) / Math.sqrt(values.length);
  return [mean(values) ?? NaN, standardError].map(formatPercentagePoints).join(' ± ');
}

async function benchOrders(
  corpus: GuidelineCorpus,
  engine: Engine,
  results: BenchmarkResults,
): Promise<void> {
  const evaluate = async (scored: Engine) =>
    (await evaluateEngine(scored, corpus.heldOut, [], NEVER_ABORTED)).documents;
  const before = await evaluate(engine);
  results.addResult(
    `${corpus.name}, ${corpus.heldOut.length} held-out documents: relation accuracy; labelled-boundary F1`,
    [before.relations.accuracy, before.labelledBoundaries.f1].map(formatPercentagePoints).join('; '),
  );
  const documents: Question[][] = [];
  for (const gold of corpus.training) documents.push(await listQuestions(engine, [gold]));
  for (const count of CORRECTION_COUNTS) {
    for (const [orderName, order] of Object.entries(REVIEW_ORDERS)) {
      const runs = [];
      for (const random of range(1, SEED_COUNT + 1).map(createRandom)) {
        const workspace = shuffler(random)(documents.filter(({ length }) => length > 0));
        const asked = order(workspace.slice(0, corpus.workspaceSize), { engine, random, count }).slice(
          0,
          count,
        );
        runs.push({ askedCount: asked.length, after: await evaluate(retrainEngine(asked, corpus)) });
      }
      results.addResult(
        `their gains from ${Math.round(mean(runs, ({ askedCount }) => askedCount) ?? 0)} corrections, ${orderName}`,
        [
          runs.map(({ after }) => after.relations.accuracy - before.relations.accuracy),
          runs.map(({ after }) => after.labelledBoundaries.f1 - before.labelledBoundaries.f1),
        ]
          .map(formatMean)
          .join('; '),
      );
    }
  }
}

/** The annotator visits each document's boundaries in random order, and accepts the offered changes that match the gold. */
async function benchOffers(
  corpus: GuidelineCorpus,
  engine: Engine,
  results: BenchmarkResults,
): Promise<void> {
  const createCounts = () => ({
    corrections: 0,
    repeats: 0,
    offers: 0,
    usefulOffers: 0,
    listed: 0,
    accepted: 0,
  });
  const countsByKind = { relation: createCounts(), merge: createCounts() };
  const documents: Question[][] = [];
  for (const start of range(0, corpus.heldOut.length, TEXTS_PER_DOCUMENT)) {
    documents.push(await listQuestions(engine, corpus.heldOut.slice(start, start + TEXTS_PER_DOCUMENT)));
  }
  for (const random of range(1, SEED_COUNT + 1).map(createRandom)) {
    const history = new CorrectionHistory();
    for (const questions of shuffler(random)([...documents])) {
      const pending = new Map(
        shuffler(random)([...questions]).map((question) => [question.boundary, question]),
      );
      const [seenChanges, offeredRules] = [new Set<string>(), new Set<string>()];
      const answer = ({ document, analysis, boundary, decision }: Question) => {
        pending.delete(boundary);
        return history.recordDecision(document.name, analysis, boundary, decision);
      };
      for (const question of pending.values()) {
        const rule = answer(question);
        const [oldLabel, newLabel] = [question.node.label, question.decision].map(formatDecision);
        if (oldLabel === newLabel) continue;
        const counts = countsByKind[question.decision === 'merge' ? 'merge' : 'relation'];
        counts.corrections++;
        if (seenChanges.has(`${oldLabel}\t${newLabel}`)) counts.repeats++;
        seenChanges.add(`${oldLabel}\t${newLabel}`);
        if (!rule || offeredRules.has(formatRuleKey(rule))) continue;
        offeredRules.add(formatRuleKey(rule));
        const listed = findSimilarBoundaries(question.analysis, rule).flatMap(
          (boundary) => pending.get(boundary) ?? [],
        );
        const accepted = listed.filter(({ decision }) => formatDecision(decision) === newLabel);
        accepted.forEach(answer);
        counts.offers += +(listed.length > 0);
        counts.usefulOffers += +(accepted.length > 0);
        counts.listed += listed.length;
        counts.accepted += accepted.length;
        counts.repeats += accepted.length;
      }
    }
  }
  for (const [kind, counts] of Object.entries(countsByKind)) {
    const { corrections, repeats, offers, usefulOffers, listed, accepted } = counts;
    results.addResult(
      `${corpus.name}, ${Math.round(listed / SEED_COUNT)} boundaries offered after a ${kind} correction: precision; recall; corrections with an offer; offers with a correct boundary`,
      [accepted / listed, accepted / repeats, offers / corrections, usefulOffers / offers]
        .map(formatPercentagePoints)
        .join('; '),
    );
  }
}

export async function benchReview(corporaDirectory: string, results: BenchmarkResults): Promise<void> {
  const baseEngine = new LinearEngine(new LinearAnalyzer(language, bundled, context.syntax));
  for (const corpus of [readRstMulti(corporaDirectory), readSciDtb(corporaDirectory)]) {
    const engine = applyScheme(baseEngine, corpus.scheme);
    await benchOffers(corpus, engine, results);
    await benchOrders(corpus, engine, results);
  }
}
