"""Actions that do no work, so that the baseline pays only for Rasa itself."""

from rasa_sdk import Action, FormValidationAction


class ValidateQuestions(FormValidationAction):
    def name(self):
        return "validate_questions"


class Advise(Action):
    def name(self):
        return "action_advise"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("See a health worker.")
        return []
