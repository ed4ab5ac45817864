"""The Recommend tool's three tabs."""

from PySide6.QtWidgets import QTabWidget

from explorer.gui.file_commands import FileCommands
from explorer.gui.questions import Questions
from explorer.gui.recommend.new_items import NewItemsTab
from explorer.gui.recommend.quality import QualityTab
from explorer.gui.recommend.taste import TasteTab
from explorer.gui.workspace import Workspace


class RecommendPanel(QTabWidget):
    def __init__(self, workspace: Workspace, questions: Questions, files: FileCommands) -> None:
        super().__init__(usesScrollButtons=False)
        self.taste, self.new_items = TasteTab(questions), NewItemsTab(workspace, questions)
        self.quality = QualityTab(workspace.state, files)
        for title, tab in (("Taste", self.taste), ("New items", self.new_items), ("Quality", self.quality)):
            self.addTab(tab, title)
