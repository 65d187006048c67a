/**
 * The 17 classes of the DISRPT 2025 shared task, each with the relations and senses that the task maps to it. PDTB 2's
 * pragmatic senses, which its table lacks, have the class of their PDTB 3 successors.
 *
 * The linear engine's features include the class of a predicted relation. Changing the class of a bundled model's
 * label therefore requires rebuilding that model.
 */
export const LABELS_BY_DISRPT_CLASS: Readonly<Record<string, string>> = {
  alternation: `alternative disjunction joint-disjunction expansion.alternative expansion.disjunction
    alternativa disjuntzioa disyunción`,
  attribution: '',
  causal: `causation cause cause-effect cause-result consequence effect result volitional-cause volitional-result
    non-volitional-cause non-volitional-result nonvolitional-cause nonvolitional-result contingency.cause
    contingency.negative-cause causa kausa ondorioa resultado`,
  comment: `comment-topic evaluation interpretation interpretation-evaluation topic-comment
    ebaluazioa evaluación interpretación interpretazioa`,
  concession: 'adversative-concession comparison arg1-as-denier arg2-as-denier concesión kontzesioa',
  condition: `conditional contingency hypothetical otherwise unconditional arg1-as-cond arg2-as-cond arg1-as-negcond
    arg2-as-negcond alderantzizko-baldintza aukera baldintza condición ez-baldintzatzailea`,
  conjunction: `continuation gradation joint list parallel topic-change topic-drift topic-shift expansion.conjunction
    expansion.list bateratzea conjunción konjuntzioa lista unión`,
  contrast: `adversative antithesis correction unless comparison.contrast comparison.pragmatic-contrast
    expansion.correction expansion.exception expansion.substitution arg1-as-excpt arg2-as-excpt arg1-as-subst
    arg2-as-subst antitesia antítesis contraste kontrastea`,
  elaboration: `definition e-elaboration elab-addition elab-aspect elab-definition elab-enumember elab-example
    elab-process-step example parenthetical expansion arg1-as-detail arg2-as-detail arg1-as-instance arg2-as-instance
    definitu-gabeko-elarzioa elaboración elaborazioa`,
  explanation: `evidence exp-evidence exp-reason justify motivation reason contingency.cause+belief
    contingency.cause+speechact contingency.pragmatic-cause ebidentzia evidencia justificación justifikazioa
    motibazioa motivación`,
  frame: 'background bg-compare bg-general bg-goal context fondo testuingurua',
  mode: `analogy manner manner-means means preference proportion similarity comparison.similarity expansion.manner
    arg1-as-manner arg2-as-manner medio metodoa`,
  organization: `findings interrupted preparation progression summary textual-organization textualorganization
    laburpena preparación prestatzea resumen`,
  purpose: `enablement goal contingency.goal contingency.purpose arg1-as-goal arg2-as-goal
    ahalbideratzea capacitación helburua propósito`,
  query: `acknowledgement clarification-question confirmation-q hypophora problem-solution q-elab question-answer
    question-answer-pair rhetorical-question solutionhood statement-response topic arazo-soluzioa solución`,
  reformulation: `conclusion equivalence repetition restatement expansion.equivalence expansion.restatement
    multinuclear-restatement birformulazioa reformulación`,
  temporal: `circumstance context-circumstance flashback inverted-sequence joint-sequence narration precedence sequence
    succession synchronous temploc temporal-after temporal-before temporal-same-time
    circunstancia secuencia sekuentzia zirkunstantzia`,
};
