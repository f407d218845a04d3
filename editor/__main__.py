from tilewright.editor.cli import main

main()
