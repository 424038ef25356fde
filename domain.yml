version: "3.1"

intents:
  - inform  # a complaint, an answer, or anything else that is not a command
  - greet
  - thank
  - go_back
  - start_again
  - change_language
  - explain
  - ask_worker
  - ask_medicine
  - ask_advice
  - list_commands
  - EXTERNAL_time_out  # sent by a timer, after 20 minutes with no answer

slots:
  # The latest message. The form's validation reads it for symptoms, whatever was asked, and empties it.
  answer:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        intent: [inform, nlu_fallback]
  # The person's language and current case: an `actions.session.Session`, as JSON.
  session:
    type: text
    influence_conversation: false
    mappings:
      - type: custom

forms:
  # Asks for another answer for as long as the engine has a question.
  triage_form:
    required_slots:
      - answer

# The words of every reply are in corpus/languages/*/messages/.
actions:
  - validate_triage_form
  - action_advise
  - action_advise_unfinished
  - action_greet
  - action_go_back
  - action_start_again
  - action_change_language
  - action_explain
  - action_call_worker
  - action_decline_medicine
  - action_advise_again
  - action_list_commands
  - action_repeat

# Cases end by the rules in actions/patients.py: a shared phone needs more than a timer.
session_config:
  session_expiration_time: 0
  carry_over_slots_to_new_session: false
