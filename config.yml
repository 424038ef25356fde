# Lean on purpose. Rasa's NLU only tells commands from everything else: the engine reads the symptoms.
recipe: default.v1
assistant_id: lakshan
language: en  # a label only: nothing in this pipeline depends on the language

pipeline:
  - name: WhitespaceTokenizer
  # The default word analyzer would cut Hindi and Bengali at every vowel sign.
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 300
    ranking_length: 1
  - name: FallbackClassifier
    threshold: 0.8
  - name: bot.dialogue.nlu.IntentGuard

policies:
  - name: RulePolicy
    # Whatever no rule foresees is still answered.
    core_fallback_action_name: action_repeat
