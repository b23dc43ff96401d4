<?xml version="1.0" encoding="UTF-8"?>
<library>
  <book year="1851"><title>Moby-Dick</title><author>Herman Melville</author></book>
  <book year="1813"><title>Pride and Prejudice</title><author>Jane Austen</author><note>Worn</note></book>
</library>
